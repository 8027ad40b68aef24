// A browser as the platform.

/** @type {import("./thread.js").Platform} */
export const browser = {
  async read(file) {
    const response = await fetch(file).catch((error) => {
      throw new Error(`${file} cannot be fetched: ${error.message}`);
    });
    if (!response.ok) throw new Error(`${file} cannot be fetched: the status is ${response.status}`);
    // Many hosts answer with their front page for a file that they lack.
    if (response.headers.get("Content-Type")?.includes("html")) throw new Error(`${file} is a page, and not the package's file`);
    return response.arrayBuffer();
  },

  spawn(hear) {
    // A worker's own script must be of the page's origin, and what it imports may be on a CDN.
    const module = new URL("./module.js", import.meta.url);
    const script = `import { serve } from ${JSON.stringify(module)}; serve(self);`;
    const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    const worker = new Worker(url, { type: "module" });
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => hear({ text: "", failure: message ?? `no worker starts from a blob: URL that imports ${module}` });
    return {
      post: (message, moved) => worker.postMessage(message, moved),
      end() {
        worker.terminate();
        URL.revokeObjectURL(url);
      },
    };
  },

  newBell() {
    const bell = URL.createObjectURL(new Blob([" "]));
    return { bell, ring: () => URL.revokeObjectURL(bell) };
  },
};
