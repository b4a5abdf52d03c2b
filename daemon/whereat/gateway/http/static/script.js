// What the pages cannot do alone: ranges of lines, the panel of a name, filters and keys. All HTML is the server's.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isNarrow = () => matchMedia("(max-width: 60rem)").matches;
const isPlainClick = (event) => !(event.button || event.ctrlKey || event.metaKey || event.altKey);

// A browser sends no fragment, so the lines of a link would not outlast signing in.
const next = one("input[name=next]");
if (next && !next.value.includes("#")) next.value += location.hash;

// Lines. A fragment is `L10`, the range `L10-L20`, or `L10C5` for the name at that column.

const source = one(".source");
const panel = one(".panel");
let opener, request;

function chosen() {
  const [, first, last, column] = /^#L(\d+)(?:-L(\d+)|C(\d+))?$/.exec(location.hash) ?? [];
  const line = Number(first ?? new URLSearchParams(location.search).get("line"));
  const ends = [line, Number(last ?? line)];
  // Without a fragment, `line` may only name a part of the file.
  if (!first && `L${line}` === one(".line", source).id) return {};
  return { first: Math.min(...ends), last: Math.max(...ends), column };
}

function showChosen() {
  const { first, last, column } = chosen();
  for (const line of all(".line", source)) {
    const number = Number(line.id.slice(1));
    line.classList.toggle("chosen", number >= first && number <= last);
  }
  for (const link of all("[data-keeps-lines]")) link.hash = first ? `L${first}${last > first ? `-L${last}` : ""}` : "";
  for (const link of all("[data-history]")) {
    const address = new URL(link.href);
    if (last > first) address.searchParams.set("of", `${first}-${last}`);
    else address.searchParams.delete("of");
    link.href = address;
  }
  const name = column && one(`a[href="#L${first}C${column}"]`, source);
  if (name) showName(name, first, column);
  return one(".chosen", source);
}

function goToChosen() {
  const line = showChosen();
  const { top, bottom } = line?.getBoundingClientRect() ?? {};
  // On a narrow screen the panel covers the lower half.
  if (top < 60 || bottom > innerHeight * (isNarrow() && !panel.hidden ? 0.45 : 1)) line.scrollIntoView();
}

// The panel shows the main part of the name's own page.

function showName(name, line, column) {
  opener = name;
  for (const link of all("code a", source)) link.classList.toggle("same", link.textContent === name.textContent);
  load(`${one("[data-symbol]").dataset.symbol}&${new URLSearchParams({ line, column, name: name.textContent })}`);
}

async function load(address) {
  request?.abort();
  request = new AbortController();
  const content = one("div", panel);
  panel.hidden = false;
  panel.ariaBusy = "true";
  try {
    const response = await fetch(address, { signal: request.signal });
    // The session has ended. The page itself then asks for the key, and comes back here.
    if (response.status === 401) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    content.replaceChildren(...one("main", page).children);
  } catch (error) {
    if (error.name === "AbortError") return;
    content.textContent = "The server did not answer. Try again.";
  }
  panel.ariaBusy = "false";
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
}

function closePanel() {
  if (!panel || panel.hidden) return;
  request.abort();
  panel.hidden = true;
  one("div", panel).replaceChildren();
  for (const link of all(".same", source)) link.classList.remove("same");
  history.replaceState(null, "", location.href.replace(/(#L\d+)C\d+$/, "$1"));
  opener.focus({ preventScroll: true });
}

if (source) {
  source.addEventListener("click", (event) => {
    const link = event.target.closest("a.n");
    if (!link || !isPlainClick(event)) return;
    event.preventDefault();
    const ends = [Number(link.textContent), (event.shiftKey && chosen().first) || Number(link.textContent)];
    const address = new URL(link.href);
    if (ends[0] !== ends[1]) address.hash = `L${Math.min(...ends)}-L${Math.max(...ends)}`;
    history.replaceState(null, "", address);
    showChosen();
  });
  panel.addEventListener("click", (event) => {
    if (event.target.closest(".close")) return closePanel();
    const link = event.target.closest("a");
    if (!link || !isPlainClick(event) || event.shiftKey || link.closest("h1")) return;
    const file = (address) => ["commit", "library", "path"].map((name) => address.searchParams.get(name)).join("\0");
    const [target, here] = [new URL(link.href), new URL(one("[data-symbol]").dataset.symbol, location)];
    if (target.pathname === "/symbol") load(link.href);
    else if (file(target) === file(here) && document.getElementById(target.hash.slice(1))) location.hash = target.hash;
    else return;
    event.preventDefault();
  });
  addEventListener("hashchange", goToChosen);
  goToChosen();
}

one("[data-copy]")?.addEventListener("click", async (event) => {
  const link = event.currentTarget;
  if (!isPlainClick(event)) return;
  event.preventDefault();
  history.replaceState(null, "", link.href);
  // A page that is served without TLS has no clipboard. The link is then in the address bar.
  await navigator.clipboard?.writeText(link.href);
  link.textContent = navigator.clipboard ? "Copied" : "In the address bar";
  setTimeout(() => (link.textContent = "Permalink"), 1500);
});

// The outline, the branch picker, and tabs that do not all fit.

for (const input of all("[data-filter]")) {
  const items = all("li", input.closest(".choices, .outline"));
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    for (const item of items) item.hidden = !one("a", item).lastChild.textContent.toLowerCase().includes(wanted);
  });
}

const tab = one(".site [aria-current]");
if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - tab.parentElement.offsetLeft - 40;

const outline = one(".outline");
if (outline && isNarrow()) outline.open = false;

const picker = one(".picker");
picker?.addEventListener("toggle", () => picker.open && one("[data-filter]", picker).focus());
document.addEventListener("click", (event) => picker?.contains(event.target) || picker?.removeAttribute("open"));

// A folder fills in while its files are indexed, but not under the hands of its reader.
if (one("[data-pending]") && one(".folder-page")) {
  const timer = setInterval(() => {
    if (document.activeElement !== document.body) return;
    clearInterval(timer);
    location.reload();
  }, 2000);
}

// Keys. An element names its own in `data-key`, and `j` and `k` go through those that have `data-step`.

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isTyping = event.target.matches("input, select, textarea");
  if (event.key === "Escape") {
    if (picker?.open) {
      picker.open = false;
      one("summary", picker).focus();
    } else if (isTyping) event.target.blur();
    else closePanel();
  }
  if (isTyping) return;
  const element = all("[data-key]").find((each) => each.dataset.key === event.key);
  const step = { j: 1, k: -1 }[event.key];
  if (element?.matches("input")) {
    element.closest("details")?.setAttribute("open", "");
    element.focus();
    element.select();
  } else if (element) element.click();
  else if (step) {
    const stops = all("[data-step]");
    stops[Math.max(stops.indexOf(document.activeElement) + step, 0)]?.focus();
  } else return;
  event.preventDefault();
});
