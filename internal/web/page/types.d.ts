// The boundary between the page and the console, whose other side is ../player/page_js.go and player_js.go.

/** What the page asks of the console. */
interface GameConsole {
  play(cartridge: Uint8Array, choices: Choices, done: (outcome: Outcome, problem: string) => void): void;
  refresh(milliseconds: number): void;
  pad(index: number, held: number): void;
  pointer(x: number, y: number, down: boolean): void;
  /** The sticks and then the triggers, or none if the pad has no gamepad. */
  gamepad(index: number, axes: number[]): void;
  mouse(right: boolean, middle: boolean): void;
  wheel(notches: number): void;
  key(name: string, down: boolean): void;
  text(typed: string): void;
  showProblem(text: string): void;
}

type Outcome = "ok" | "trap" | "panic" | "error";

interface Choices {
  frames: string | null;
  seed: string | null;
  hashes: boolean;
  developing: boolean;
  rewind: boolean;
  state: Uint8Array | null;
}

/** What the console asks of the page. It fills `pixels` before `show`, and `samples` before `play`. */
interface Page {
  connect(gameConsole: GameConsole): void;
  pixels: Uint8Array;
  show(): void;
  samples: Uint8Array;
  play(): void;
  readStorage(prefix: string): [string, string][];
  writeStorage(key: string, value: string | null): "ok" | "full" | "blocked";
}

declare var prometeuPage: Page;
declare var prometeuExports: WebAssembly.Exports;
declare var prometeuConsole: GameConsole;

/** Go's own loader, wasm_exec.js. */
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

// These exist only within an AudioWorklet.
declare class AudioWorkletProcessor {
  port: MessagePort;
}
declare function registerProcessor(name: string, processor: typeof AudioWorkletProcessor): void;
