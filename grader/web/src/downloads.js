// Downloads the runtime's files once, for all workers.

const GZIP_MAGIC = [0x1f, 0x8b];

export class DownloadError extends Error {}

// Return a decompressed Blob for each `{url, size}` of `files`, under the same name.
export async function downloadFiles(files, baseUrl, reportFraction) {
  const totalBytes = Object.values(files).reduce((sum, {size}) => sum + size, 0);
  let receivedBytes = 0;
  const countBytes = (byteCount) => {
    receivedBytes += byteCount;
    reportFraction(Math.min(receivedBytes / totalBytes, 1));
  };
  const entries = Object.entries(files).map(
    async ([name, {url}]) => [name, await downloadFile(url, baseUrl, countBytes)],
  );
  return Object.fromEntries(await Promise.all(entries));
}

// Return a URL of the script that keeps working offline, and after the site has been rebuilt.
export async function downloadScript(url, baseUrl) {
  return createScriptUrl(await downloadFile(url, baseUrl, () => {}));
}

export function createScriptUrl(blob) {
  return URL.createObjectURL(new Blob([blob], {type: "text/javascript"}));
}

async function downloadFile(url, baseUrl, countBytes) {
  const counter = new TransformStream({
    transform(chunk, controller) {
      countBytes(chunk.length);
      controller.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(new URL(url, baseUrl));
    if (!response.ok) {
      throw new Error(`HTTP status ${response.status}`);
    }
    return await decompressBlob(await new Response(response.body.pipeThrough(counter)).blob());
  } catch (cause) {
    throw new DownloadError(`The download of ${url} failed (${cause.message}). Check your connection.`, {cause});
  }
}

// A host may have marked the file as compressed, in which case the browser has decompressed it.
async function decompressBlob(blob) {
  const header = await blob.slice(0, GZIP_MAGIC.length).bytes();
  if (!GZIP_MAGIC.every((byte, index) => header[index] === byte)) {
    return blob;
  }
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}
