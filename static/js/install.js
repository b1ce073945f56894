// Starts the service worker, and has it keep this first page, which loaded without it.

const workers = navigator.serviceWorker;

if (workers && !workers.controller) {
  addEventListener("load", async () => {
    await workers.register(document.querySelector("[data-service-worker]").dataset.serviceWorker);
    const { active } = await workers.ready;
    active.postMessage([location.href, ...performance.getEntriesByType("resource").map(({ name }) => name)]);
  });
}
