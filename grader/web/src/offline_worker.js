// The service worker. `grader site` puts `const BUILD = {id, assetUrls}` before this text.
//
// An asset's URL has a hash of its content, so a page can only load the assets of its own build. The page comes from
// the network if possible. The cached page is replaced only after all the assets of its successor are cached.

const PAGE_URL = registration.scope;
const ASSETS_URL = new URL("grader-assets/", PAGE_URL).href;
const CACHE_NAME = `grader-site ${PAGE_URL}`;  // Other sites may share the origin.
const PAGE_TIMEOUT_MS = 3000;

const assetUrls = BUILD.assetUrls.map(url => new URL(url, PAGE_URL).href);

// Return a response for `url` that satisfies `isValid`, from the HTTP cache if it has one.
async function fetchValidResponse(url, isValid) {
  for (const cache of ["force-cache", "reload"]) {
    const response = await fetch(url, {cache});
    if (response.ok && await isValid(response)) {
      return response;
    }
  }
  throw new Error(`${url} is missing, or is not from build ${BUILD.id}.`);
}

// Some hosts send their home page in place of a missing file.
function isAsset(response) {
  return response.url.endsWith(".html") || !response.headers.get("Content-Type")?.startsWith("text/html");
}

async function isPageOfBuild(response) {
  return (await response.clone().text()).includes(BUILD.id);
}

async function cacheBuild() {
  const cache = await caches.open(CACHE_NAME);
  await Promise.all(assetUrls.map(async url => {
    if (!await cache.match(url, {ignoreVary: true})) {
      await cache.put(url, await fetchValidResponse(url, isAsset));
    }
  }));
  const page = await fetchValidResponse(PAGE_URL, isPageOfBuild);
  await cache.put(PAGE_URL, new Response(page.body, page));  // A navigation rejects a redirected response.
}

// A new worker is activated only after every tab of the earlier one has closed, so no page needs these files.
async function deleteEarlierBuilds() {
  const cache = await caches.open(CACHE_NAME);
  for (const {url} of await cache.keys()) {
    const hasSuccessor = registration.installing || registration.waiting;
    if (!hasSuccessor && url !== PAGE_URL && !assetUrls.includes(url)) {
      await cache.delete(url, {ignoreVary: true});
    }
  }
}

function findCachedResponse(url) {
  return caches.match(url, {cacheName: CACHE_NAME, ignoreVary: true});
}

async function respondWithPage(request) {
  const networkResponse = fetch(request, {cache: "no-cache"});
  const timeout = new Promise(resolve => setTimeout(resolve, PAGE_TIMEOUT_MS, null));
  const response = await Promise.race([networkResponse.catch(() => null), timeout]);
  if (response && response.status < 500) {
    return response;
  }
  return await findCachedResponse(PAGE_URL) ?? networkResponse;
}

async function respondWithAsset(request) {
  return await findCachedResponse(request.url) ?? fetch(request);
}

addEventListener("install", event => event.waitUntil(cacheBuild()));
addEventListener("activate", event => event.waitUntil(deleteEarlierBuilds().then(() => clients.claim())));
addEventListener("fetch", event => {
  const {request} = event;
  const {origin, pathname} = new URL(request.url);
  if (request.mode === "navigate" && [PAGE_URL, `${PAGE_URL}index.html`].includes(origin + pathname)) {
    event.respondWith(respondWithPage(request));
  } else if (request.method === "GET" && request.url.startsWith(ASSETS_URL)) {
    event.respondWith(respondWithAsset(request));
  }
});
