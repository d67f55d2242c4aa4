/**
 * Puts the page in a state, which the style sheet shows and a test can wait for.
 * @param {"loading" | "playing" | "stopped" | "ended" | "failed"} state
 * @param {string} message
 */
function setState(state, message = "") {
  document.body.dataset.state = state;
  element("message").textContent = message;
}

/**
 * Fetches one of the page's two files, and moves the loading bar on.
 * @param {string} id the element that has its address
 */
async function download(id) {
  const response = await fetch(/** @type {string} */ (element(id).dataset.address));
  if (!response.ok || !response.body) throw new Error(`the ${id} file gave the status ${response.status}`);
  const bar = /** @type {HTMLProgressElement} */ (element("progress"));
  return response.body.pipeThrough(new TransformStream({
    transform(chunk, controller) {
      bar.value += chunk.length;
      controller.enqueue(chunk);
    },
  }));
}

/**
 * The runtime is unpacked here, and so needs no header of the host's: neither its type nor its encoding.
 * @returns {Promise<GameConsole>}
 */
async function startConsole() {
  const go = new Go(), code = (await download("runtime")).pipeThrough(new DecompressionStream("gzip"));
  const typed = new Response(code, { headers: { "Content-Type": "application/wasm" } });
  const { instance } = await WebAssembly.instantiateStreaming(typed, go.importObject);
  return new Promise((connect) => {
    globalThis.prometeuExports = instance.exports;
    globalThis.prometeuPage = { ...openScreen(), ...openSound(), ...pageStorage, connect };
    // The console runs for as long as the page, unless it gets no memory.
    go.run(instance).catch(console.error).then(() => setState("failed", "The game has stopped: this browser may be short of memory."));
  });
}

/**
 * Under prometeu run --web, the server tells of each build.
 * @param {GameConsole} game @param {string} address
 */
function followBuilds(game, address) {
  const builds = new EventSource(address);
  builds.addEventListener("reload", () => location.reload());
  builds.addEventListener("problem", ({ data }) => game.showProblem(JSON.parse(data)));
}

/**
 * A save state comes only from this page's own site.
 * @param {string | null} address
 */
async function fetchState(address) {
  if (address === null) return null;
  const response = await fetch(address, { mode: "same-origin" });
  if (!response.ok) throw new Error(`its state can't be fetched (${response.status})`);
  return new Uint8Array(await response.arrayBuffer());
}

async function main() {
  const [game, archive] = await Promise.all([startConsole(), download("game").then((stream) => new Response(stream).arrayBuffer())]);
  globalThis.prometeuConsole = game;
  const query = new URLSearchParams(location.search), builds = document.body.dataset.builds;
  /** @type {Choices} */
  const choices = { frames: query.get("frames"), seed: query.get("seed"), hashes: query.has("hashes"), developing: Boolean(builds),
    rewind: Boolean(builds) || "rewind" in document.body.dataset, state: await fetchState(query.get("state")) };
  const pollGamepads = listenForInput(game);
  requestAnimationFrame(function refresh(now) {
    if (document.body.dataset.state === "failed") return;
    requestAnimationFrame(refresh);
    pollGamepads();
    game.refresh(now);
  });
  const play = () => {
    setState("playing");
    game.play(new Uint8Array(archive), choices, (outcome, problem) => {
      document.body.dataset.outcome = outcome;
      if (outcome === "error") setState("failed", `The game can't be played: ${problem}.`);
      else setState(choices.frames === null ? "ended" : "stopped");
      if (choices.frames === null) element("again").focus();
    });
  };
  element("again").addEventListener("click", () => {
    element("again").blur();
    play();
  });
  play();
  if (builds) followBuilds(game, builds);
}

// The page starts with the sentence for a browser that gets no further than this.
if (typeof WebAssembly === "object" && typeof DecompressionStream === "function") {
  setState("loading");
  if (matchMedia("(pointer: coarse)").matches) document.body.classList.add("touch");
  main().catch((error) => {
    const isFolderOnDisk = location.protocol === "file:" && !element("game").dataset.address?.startsWith("data:");
    const advice = "a folder must be served by a web host, and only a bundle of one .html file plays from the disk";
    const reason = isFolderOnDisk ? advice : error.message;
    setState("failed", `The game can't be loaded: ${reason}.`);
  });
}
