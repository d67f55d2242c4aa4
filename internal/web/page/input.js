/* exported listenForInput */

/** A pad's buttons, in the order of their bits. */
const BUTTONS = ["up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start", "select"];

/** @type {Record<string, string>} The keys whose names can't be worked out from their codes. */
const KEY_NAMES = {
  NumpadAdd: "keypad_plus", NumpadSubtract: "keypad_minus", NumpadMultiply: "keypad_times", NumpadDecimal: "keypad_period",
  Quote: "apostrophe", Backquote: "grave",
};

/** These stay the browser's: reload, full screen and its tools. */
const BROWSER_KEYS = ["F5", "F11", "F12"];

/** A wheel's notch, in pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/**
 * The console's name for a key's place on the keyboard.
 * @param {string} code
 */
function keyName(code) {
  const words = code.replace(/^(Key|Arrow)/, "").replace(/^Numpad/, "Keypad").replace(/^(.+)(Left|Right)$/, "$2$1");
  return KEY_NAMES[code] ?? words.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}

/** The buttons of the standard gamepad, in its order. */
const GAMEPAD_BUTTONS = ["a", "b", "x", "y", "l", "r", "l", "r", "select", "start", "", "", "up", "down", "left", "right"];

/** @param {string | undefined} name */
function bitOf(name) {
  return name ? 1 << BUTTONS.indexOf(name) : 0;
}

/**
 * The directions of a stick, each of whose axes counts beyond a threshold.
 * @param {number} x @param {number} y @param {number} threshold
 */
function directions(x, y, threshold) {
  const across = Math.abs(x) > threshold ? bitOf(x < 0 ? "left" : "right") : 0;
  return across | (Math.abs(y) > threshold ? bitOf(y < 0 ? "up" : "down") : 0);
}

/** @param {Gamepad} pad */
function gamepadButtons(pad) {
  const stick = directions(pad.axes[0] ?? 0, pad.axes[1] ?? 0, 0.5);
  return pad.buttons.reduce((held, button, index) => held | (button.pressed ? bitOf(GAMEPAD_BUTTONS[index]) : 0), stick);
}

/** @param {Gamepad} pad */
function gamepadAxes(pad) {
  return [...[0, 1, 2, 3].map((axis) => pad.axes[axis] ?? 0), ...[6, 7].map((trigger) => pad.buttons[trigger]?.value ?? 0)];
}

/** @param {GameConsole} game */
function listenForKeys(game) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @param {string} code */
  const release = (code) => held.delete(code) && game.key(keyName(code), false);
  addEventListener("keydown", (event) => {
    const { code, key } = event;
    if (event.altKey && code === "Enter") return toggleFullScreen();
    if (event.metaKey || BROWSER_KEYS.includes(code) || event.target instanceof HTMLButtonElement) return;
    const isShortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
    if (!isShortcut) event.preventDefault();
    held.add(code);
    game.key(keyName(code), true);
    if (!isShortcut && [...key].length === 1) game.text(key);
  });
  addEventListener("keyup", ({ code }) => release(code));
  // A key that is let go elsewhere is never heard of.
  addEventListener("blur", () => held.forEach(release));
}

/**
 * What a finger holds where it is now, so that it can slide from one button to the next.
 * @param {PointerEvent} touch
 */
function touchedButtons({ clientX, clientY }) {
  const under = document.elementFromPoint(clientX, clientY);
  if (under?.id !== "cross") return bitOf(under instanceof HTMLElement ? under.dataset.button : "");
  const box = under.getBoundingClientRect();
  const x = (clientX - box.x) / box.width - 0.5, y = (clientY - box.y) / box.height - 0.5;
  return directions(x, y, Math.max(0.08, 0.45 * Math.max(Math.abs(x), Math.abs(y))));
}

/**
 * Reports keys, touches and the pointer as they come, and gives the function that polls the gamepads.
 * @param {GameConsole} game
 */
function listenForInput(game) {
  /** @type {Map<number, number>} What each finger holds on pad 0. */
  const holders = new Map();
  const gamepads = [0, 0, 0, 0], reported = [0, 0, 0, 0], reportedAxes = ["", "", "", ""];
  const report = () => gamepads.forEach((held, index) => {
    if (index === 0) holders.forEach((more) => (held |= more));
    if (held !== reported[index]) game.pad(index, (reported[index] = held));
  });
  /** @param {number} holder @param {number | null} held */
  const hold = (holder, held) => {
    if (held === null) holders.delete(holder);
    else holders.set(holder, held);
    report();
  };

  listenForKeys(game);
  addEventListener("blur", () => [...holders.keys()].forEach((holder) => hold(holder, null)));

  /** @param {PointerEvent} event */
  const onPointer = (event) => {
    const isDown = (event.buttons & 1) !== 0 && event.type !== "pointercancel";
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.pointerType === "touch") document.body.classList.add("touch");
    if (holders.has(event.pointerId) || (event.type === "pointerdown" && target.closest("#pad"))) {
      hold(event.pointerId, isDown ? touchedButtons(event) : null);
    } else if (!target.closest("button")) {
      const box = element("screen").getBoundingClientRect();
      const x = (event.clientX - box.x) / box.width, y = (event.clientY - box.y) / box.height;
      game.pointer(Math.floor(x * WIDTH), Math.floor(y * HEIGHT), isDown);
      game.mouse((event.buttons & 2) !== 0, (event.buttons & 4) !== 0);
    }
  };
  for (const type of /** @type {const} */ (["pointerdown", "pointermove", "pointerup", "pointercancel"])) {
    document.documentElement.addEventListener(type, onPointer);
  }
  addEventListener("contextmenu", (event) => event.preventDefault());
  let turned = 0;
  addEventListener("wheel", (event) => {
    if (event.ctrlKey) return; // That zooms.
    event.preventDefault();
    turned -= event.deltaY / NOTCH[event.deltaMode];
    game.wheel(Math.trunc(turned));
    turned %= 1;
  }, { passive: false });

  /** @type {(number | undefined)[]} Each gamepad keeps its pad until it is pulled out, and a new one takes the first that is free. */
  let seats = [undefined, undefined, undefined, undefined];
  return () => {
    const plugged = connectedGamepads();
    seats = seats.map((seated) => (plugged.some((pad) => pad.index === seated) ? seated : undefined));
    for (const pad of plugged) if (!seats.includes(pad.index) && seats.includes(undefined)) seats[seats.indexOf(undefined)] = pad.index;
    seats.forEach((seated, index) => {
      const pad = plugged.find((each) => each.index === seated);
      gamepads[index] = pad ? gamepadButtons(pad) : 0;
      const axes = pad ? gamepadAxes(pad) : [];
      if (String(axes) !== reportedAxes[index]) game.gamepad(index, axes);
      reportedAxes[index] = String(axes);
    });
    report();
  };
}

/** A frame that isn't allowed gamepads has none. */
function connectedGamepads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return [];
  }
}
