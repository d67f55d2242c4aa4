/* exported pageStorage */

/** @type {Pick<Page, "readStorage" | "writeStorage">} Even naming localStorage throws where it is blocked. */
const pageStorage = {
  readStorage(prefix) {
    try {
      return Object.entries(localStorage).filter(([key]) => key.startsWith(prefix));
    } catch {
      return [];
    }
  },
  writeStorage(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      return "ok";
    } catch (error) {
      return error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "blocked";
    }
  },
};
