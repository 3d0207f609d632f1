// Load Python, then pass each request to `browser.answer`.

const packages = new URL("../packages/", import.meta.url);

// Pyodide tells nothing of its progress, so count the bytes that it fetches.
function countBytes(total) {
  const plain = fetch;
  let loaded = 0;
  self.fetch = async (...request) => {
    const response = await plain(...request);
    if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, onward) {
        loaded += chunk.length;
        postMessage({ loaded, total });
        onward.enqueue(chunk);
      },
    });
    return new Response(response.body.pipeThrough(counter), response);
  };
}

async function load() {
  const get = (name) => fetch(new URL(name, packages));
  const { archives, bytes } = await (await get("python.json")).json();
  countBytes(bytes);
  const { loadPyodide } = await import(`${packages}pyodide/pyodide.mjs`);
  const [pyodide, ...contents] = await Promise.all([
    loadPyodide(),
    ...archives.map(async (name) => (await get(name)).arrayBuffer()),
  ]);
  for (const content of contents) pyodide.unpackArchive(content, "zip");
  return pyodide.pyimport("browser").answer;
}

const ready = load();
// Pyodide only logs a failure to fetch its WebAssembly, and then waits for ever.
console.warn = (cause) => cause instanceof Error && postMessage({ broken: String(cause) });

onmessage = async ({ data: { name, request } }) => {
  try {
    const answer = await ready;
    postMessage({ running: true });
    postMessage({ reply: JSON.parse(answer(name, JSON.stringify(request))) });
  } catch (error) {
    postMessage({ broken: String(error.message ?? error) });
  }
};
