// Takes a tool's result from the host and shows its cards, which the server has rendered.

const PROTOCOL_VERSION = "2026-01-26";
const DIGEST = /\n\nDigest: (\w+)\s*$/;
const FOR_THE_ASSISTANT = /^For the assistant:(\n- .*)*(\n\n)?/m;

const settings = JSON.parse(document.getElementById("settings").textContent);
const main = document.querySelector("main");
// What it takes to ask again: hosts differ in what they pass on.
const call = {};
let latestResult;

const host = new Host({
  "ui/notifications/tool-input": (input) => (call.arguments = input.arguments),
  "ui/notifications/tool-result": showResult,
  "ui/notifications/tool-cancelled": cancel,
  "ui/notifications/host-context-changed": follow,
});

function follow({ theme, styles, toolInfo }) {
  const root = document.documentElement;
  if (theme) root.style.colorScheme = theme;
  for (const [name, value] of Object.entries(styles?.variables ?? {})) {
    root.style.setProperty(name, value ?? "");
  }
  if (toolInfo) call.tool = toolInfo.tool.name;
}

function textOf(result) {
  const blocks = (result.content ?? []).filter((block) => block.type === "text");
  return blocks.map((block) => block.text).join("\n\n");
}

function showText(text) {
  main.replaceChildren(...formatted(text.replace(FOR_THE_ASSISTANT, "").replace(DIGEST, "").trim()));
}

function cancel() {
  latestResult = undefined;
  showText("The call was cancelled.");
}

async function showResult(result) {
  latestResult = result;
  const text = textOf(result) || (result.structuredContent?.narrative ?? "");
  let cards = result._meta?.[settings.metaKey];
  if (!cards) {
    showText(text);
    if (result.isError) return;
    cards = await askAgain(call.tool ?? result.structuredContent?.tool);
    if (!cards || result !== latestResult) return;
    const digest = result.structuredContent?.digest ?? text.match(DIGEST)?.[1];
    if (digest ? digest !== cards.digest : text && !text.includes(cards.narrative)) {
      const notice = "The data has changed since this answer, so it has no cards.";
      main.prepend(element("ul", { className: "warnings" }, element("li", {}, notice)));
      return;
    }
  }
  main.innerHTML = cards.html;
  startExplorers(document);
  main.querySelectorAll(".live").forEach((place, index) => draw(place, cards.charts[index]));
}

/** The cards, or nothing if the host cannot or will not ask; the text then stays. */
async function askAgain(tool) {
  if (!tool || !call.arguments) return;
  const request = { name: settings.dataTool, arguments: { tool, arguments: call.arguments } };
  try {
    const result = await host.request("tools/call", request);
    if (!result.isError) return result.structuredContent ?? JSON.parse(textOf(result));
  } catch (error) {
    console.warn(error);
  }
}

async function draw(place, spec) {
  try {
    const { view } = await vegaEmbed(place, spec, {
      mode: "vega-lite",
      config: settings.chartConfig,
      renderer: "svg",
      actions: false,
      ast: true, // interprets expressions, since a host's content policy forbids eval
      tooltip: () => {}, // the probe shows them
    });
    addProbe(place.parentElement, view);
  } catch (error) {
    place.replaceChildren(`This chart could not be drawn: ${error.message}`);
  }
}

const { hostContext } = await host.request("ui/initialize", {
  appInfo: { name: "rocwise", version: settings.version },
  appCapabilities: {},
  protocolVersion: PROTOCOL_VERSION,
});
follow(hostContext ?? {});
host.notify("ui/notifications/initialized");
new ResizeObserver(() => {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  host.notify("ui/notifications/size-changed", { height });
}).observe(document.body);
