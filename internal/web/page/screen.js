/* exported WIDTH, HEIGHT, element, openScreen */

const WIDTH = 320;
const HEIGHT = 180;

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Each RGB565 colour as a canvas has it, widened by repeating each channel's top bits. */
function colorTable() {
  return Uint32Array.from({ length: 1 << 16 }, (_, color) => {
    const red = color >> 11, green = (color >> 5) & 63, blue = color & 31;
    return (255 << 24) | ((blue << 3) | (blue >> 2)) << 16 | ((green << 2) | (green >> 4)) << 8 | (red << 3) | (red >> 2);
  });
}

/**
 * Sizes the canvas to the most whole device pixels for each of the game's, so that all are alike.
 * @param {HTMLCanvasElement} canvas
 */
function fitCanvas(canvas) {
  const room = element("stage").getBoundingClientRect();
  // The margin is for a size that the browser has rounded down to CSS pixels.
  const most = Math.min((room.width + 0.5) / WIDTH, (room.height + 0.5) / HEIGHT) * devicePixelRatio;
  const scale = (most >= 1 ? Math.floor(most) : most) / devicePixelRatio;
  /** @param {number} place */
  const onDevicePixel = (place) => Math.round(Math.max(place, 0) * devicePixelRatio) / devicePixelRatio;
  const x = onDevicePixel(room.x + (room.width - WIDTH * scale) / 2), y = onDevicePixel(room.y + (room.height - HEIGHT * scale) / 2);
  // Layout would round these again, in units of its own.
  canvas.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
}

function toggleFullScreen() {
  (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen()).catch(console.warn);
}

/** @returns {Pick<Page, "pixels" | "show">} */
function openScreen() {
  const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const picture = context.createImageData(WIDTH, HEIGHT);
  const wide = new Uint32Array(picture.data.buffer), narrow = new Uint16Array(WIDTH * HEIGHT), colors = colorTable();

  new ResizeObserver(() => fitCanvas(canvas)).observe(element("stage"));
  // A move to a monitor of another density changes no size, and only this tells of it.
  const followDensity = () => {
    fitCanvas(canvas);
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followDensity, { once: true });
  };
  followDensity();

  const button = element("fullscreen");
  button.hidden = !document.fullscreenEnabled;
  button.addEventListener("click", () => {
    button.blur();
    toggleFullScreen();
  });
  return {
    pixels: new Uint8Array(narrow.buffer),
    show() {
      for (let i = 0; i < narrow.length; i++) wide[i] = colors[narrow[i]];
      context.putImageData(picture, 0, 0);
    },
  };
}
