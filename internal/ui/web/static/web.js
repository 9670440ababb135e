// Keeps a page's parts up to date, and sends its forms with the token. See guard.go.

const byId = (id) => document.getElementById(id);

// Entering

async function enter(token) {
  const reply = await fetch("/enter", { method: "POST", body: new URLSearchParams({ token }) });
  if (!reply.ok) return say(await reply.text(), true);
  localStorage.setItem("token", await reply.text());
  if (!byId("enter")) return;
  // Without this look, a browser that refuses cookies would reload for ever.
  if ((await statusOfPage()) === 401) return say("This browser keeps no cookie for the page.", true);
  location.reload();
}

const statusOfPage = () => fetch(location.pathname, { method: "HEAD" }).then((reply) => reply.status, () => 0);

function takeToken() {
  const token = location.hash.match(/^#token=(.+)/)?.[1];
  if (token) history.replaceState(null, "", location.pathname);
  return token;
}

// Acting

let fading;

function say(text, failed) {
  const words = Object.assign(document.createElement("p"), { textContent: text.trim() });
  const close = Object.assign(document.createElement("button"), { textContent: "Close", onclick: () => byId("said").replaceChildren() });
  byId("said").replaceChildren(words, close);
  byId("said").className = failed ? "failed" : "ok";
  clearTimeout(fading);
  if (!failed && !words.textContent.includes("\n")) fading = setTimeout(close.onclick, 6000);
}

const sending = new WeakSet();

async function send(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  if (form.id === "enter") return enter(body.get("token").replace(/.*#token=/, "").trim());
  body.set("token", localStorage.getItem("token") ?? "");
  const reply = await fetch(button?.getAttribute("formaction") ?? form.action, { method: "POST", body });
  say(await reply.text(), !reply.ok);
  if (!reply.ok) return;
  form.reset();
  if (reply.headers.has("Location")) location.assign(reply.headers.get("Location"));
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  if (sending.has(form)) return;
  sending.add(form);
  form.ariaBusy = "true";
  await send(form, event.submitter).catch(() => say("ralph did not answer. When it is back, see whether that was done.", true));
  sending.delete(form);
  form.ariaBusy = null;
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") byId("said").replaceChildren();
  // Among several buttons, none is the obvious one.
  const buttons = event.target.form?.querySelectorAll("button");
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && buttons?.length === 1) buttons[0].click();
});

// Keeping up

// adopt gives an element the children of another. It keeps the nodes that it can,
// and with them the focus, what is typed, and what is unfolded or scrolled.
function adopt(parent, model) {
  const wanted = new Set(Array.from(model.children, (child) => child.id));
  const kept = new Map();
  for (const child of [...parent.children].filter((child) => child.id)) {
    wanted.has(child.id) ? kept.set(child.id, child) : child.remove();
  }
  let at = parent.firstChild;
  for (const node of [...model.childNodes]) {
    const old = node.id ? kept.get(node.id) : !at?.id && at;
    kept.delete(node.id);
    if (old?.nodeName !== node.nodeName) {
      parent.insertBefore(node, at);
      continue;
    }
    // To move a node would take the focus from it, so those before it go.
    while (at !== old) at = drop(at, kept);
    at = old.nextSibling;
    update(old, node);
  }
  while (at) at = drop(at, kept);
}

function drop(node, kept) {
  const next = node.nextSibling;
  kept.delete(node.id);
  node.remove();
  return next;
}

function update(old, node) {
  if (old.isEqualNode(node)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) return void (old.nodeValue = node.nodeValue);
  for (const name of new Set([...old.getAttributeNames(), ...node.getAttributeNames()])) {
    const value = node.getAttribute(name);
    if (name === "open" || name === "aria-busy" || value === old.getAttribute(name)) continue;
    value === null ? old.removeAttribute(name) : old.setAttribute(name, value);
  }
  adopt(old, node);
}

let shownHat;

function showCurrentHat() {
  const hat = document.querySelector(".chart .now");
  if (!hat || hat.getAttribute("y") === shownHat) return;
  shownHat = hat.getAttribute("y");
  const chart = hat.closest(".chart");
  chart.scrollTop += hat.getBoundingClientRect().top - chart.getBoundingClientRect().top - chart.clientHeight / 2;
}

function show({ Title, Parts }) {
  document.title = `${Title} · ralph`;
  for (const [id, html] of Object.entries(Parts)) {
    adopt(byId(id), Object.assign(document.createElement("template"), { innerHTML: html }).content);
  }
  showCurrentHat();
}

function showLink(state, words) {
  if (byId("link").className !== state) Object.assign(byId("link"), { className: state, textContent: words });
}

let stream, again;

// A hidden page gives up its stream, since a browser allows a host only six.
function connect() {
  const retry = (after) => {
    clearTimeout(again);
    again = setTimeout(connect, after);
  };
  stream?.close();
  clearTimeout(again);
  if (document.hidden) return;
  stream = new EventSource(document.body.dataset.stream);
  stream.onmessage = (event) => {
    show(JSON.parse(event.data));
    showLink("live", "Live");
    retry(40_000); // the server speaks more often than that
  };
  stream.onerror = async () => {
    stream.close();
    showLink("lost", "Reconnecting…");
    retry(1000);
    if ([401, 404].includes(await statusOfPage())) location.reload();
  };
}

addEventListener("hashchange", () => {
  const token = takeToken();
  if (token) enter(token);
});

const token = takeToken() ?? (byId("enter") && localStorage.getItem("token"));
if (token) enter(token);
if (document.body.dataset.stream) {
  document.addEventListener("visibilitychange", connect);
  connect();
}
