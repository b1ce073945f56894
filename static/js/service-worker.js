// Keeps the list and every page visited, to open offline. The view that serves it sets `SITE`.

const SHELL = "shell";
const VISITED = "visited";
const MOST_VISITED = 3000;
const PATIENCE_MS = 4000;

function mayKeep(address) {
  const { origin, pathname } = new URL(address);
  return origin === location.origin && !SITE.private.some((start) => pathname.startsWith(start));
}

async function keep(request, response) {
  if (response.status !== 200 || response.redirected || response.headers.get("Cache-Control")?.includes("no-store")) return;
  const cache = await caches.open(VISITED);
  await cache.put(request, response);
}

async function forgetOldest() {
  const cache = await caches.open(VISITED);
  for (const request of (await cache.keys()).slice(0, -MOST_VISITED)) await cache.delete(request);
}

async function kept(request) {
  for (const cacheName of [VISITED, SHELL]) {
    const response = await caches.match(request, { cacheName, ignoreVary: true });
    if (response) return response;
  }
}

// The wheel writes its selection into the address after the page has loaded.
function withoutSelection(address) {
  const url = new URL(address);
  url.searchParams.delete("bird");
  url.searchParams.delete("view");
  return url.href;
}

async function whenOffline(request) {
  const response = await kept(request);
  if (response) return response;
  if (request.destination === "image") return kept(SITE.placeholder);
  if (request.mode !== "navigate") return Response.error();
  return (await kept(withoutSelection(request.url))) ?? kept(SITE.offline);
}

async function fromNetwork(event) {
  const response = await fetch(event.request);
  event.waitUntil(keep(event.request, response.clone()));
  if (event.request.mode === "navigate") event.waitUntil(forgetOldest());
  return response;
}

// In the field a signal is more often weak than absent, so a kept copy ends a long wait.
function respond(event) {
  const fresh = fromNetwork(event).catch(() => whenOffline(event.request));
  event.waitUntil(fresh);
  return new Promise((resolve) => {
    const timer = setTimeout(async () => resolve((await kept(event.request)) ?? fresh), PATIENCE_MS);
    fresh.then(resolve).then(() => clearTimeout(timer));
  });
}

addEventListener("install", (event) => {
  event.waitUntil(caches.open(SHELL).then((cache) => cache.addAll(SITE.shell)).then(() => skipWaiting()));
});

addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("message", (event) => {
  const addresses = event.data.filter(mayKeep);
  event.waitUntil(Promise.allSettled(addresses.map(async (address) => keep(address, await fetch(address)))));
});

addEventListener("fetch", (event) => {
  const { method, url, mode } = event.request;
  if (method !== "GET") return;
  const { pathname, searchParams } = new URL(url);
  // Kept pages name the place, so forgetting it must forget them.
  if (pathname === SITE.setPlace && !searchParams.has("lat")) event.waitUntil(caches.delete(VISITED));
  if (mayKeep(url)) event.respondWith(respond(event));
  else if (mode === "navigate" && !navigator.onLine) event.respondWith(kept(SITE.offline));
});
