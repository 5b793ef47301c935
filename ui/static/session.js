// Keeps the page from showing what its viewer may no longer see, after a logout, another login or a revoked grant.

const CHECK_MILLISECONDS = 5000;
const DRAFT = "doc2dial_draft";
const tabs = new BroadcastChannel("doc2dial_session");
/** @type {{name: string, rights: unknown[]}} */
let viewer = null; // whom this page was loaded for
let leaving = false;

const questionBox = () => document.querySelector("#chat")?.querySelector("textarea");

function clear() {
  leaving = true;
  document.body.replaceChildren();
}

/** Loads the page afresh for the same viewer, and keeps the question that they have typed. */
export function reload() {
  const draft = questionBox()?.value;
  if (draft) sessionStorage.setItem(DRAFT, draft);
  clear();
  location.reload();
}

/** Returns, once, the question that `reload` kept. */
export function takeDraft() {
  const draft = sessionStorage.getItem(DRAFT) ?? "";
  sessionStorage.removeItem(DRAFT);
  return draft;
}

/** @param {string} address */
function leave(address) {
  clear();
  location.replace(address);
}

/** Asks the server whether the page may stay as it is, and leaves or reloads it if not. */
export async function checkSession() {
  const shown = [...document.querySelectorAll("#app :is([data-key], [data-keys])")];
  const keys = new Set(shown.flatMap(({ dataset }) => (dataset.key ?? dataset.keys).match(/\d+/g) ?? []));
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify([...keys]) };
  const response = await fetch("/session", request).catch(() => null);
  const now = response?.ok && (await response.json().catch(() => null));
  if (leaving) return;
  if (response?.status === 401) return leave(`/login${location.hash}`);
  if (!now) return;
  viewer ??= now;
  if (now.name !== viewer.name) leave("/");
  else if (now.withdrawn || JSON.stringify(now.rights) !== JSON.stringify(viewer.rights)) reload();
}

export async function logOut() {
  clear();
  await fetch("/logout", { method: "POST" }).catch(() => null);
  tabs.postMessage("logged out");
  location.replace("/login");
}

export function watchSession() {
  checkSession();
  tabs.postMessage("loaded"); // perhaps for someone else than the other tabs were
  tabs.onmessage = checkSession;
  setInterval(checkSession, CHECK_MILLISECONDS);
  document.addEventListener("visibilitychange", () => document.hidden || checkSession());
  // A browser may keep a page that was left, to show it on Back without asking the server. It keeps an empty one.
  addEventListener("pagehide", clear);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
