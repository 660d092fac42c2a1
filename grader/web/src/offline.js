// Registers the service worker, which makes the site work offline.

// Call this after Python has loaded, so that the worker finds its files in the HTTP cache.
export function enableOffline() {
  // There is no service worker without HTTPS, or in some private windows. The site then needs the network.
  navigator.serviceWorker?.register("offline_worker.js").catch(error => console.warn("Offline use is unavailable.", error));
}
