// A host made of the official AppBridge. The test supplies `callTool`, which reaches the server.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What a host must apply to a resource that declares no policy of its own.
const DEFAULT_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'unsafe-inline'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "media-src 'self' data:",
  "connect-src 'none'",
].join("; ");

window.mount = async ({ html, hostContext, width }) => {
  const frame = document.body.appendChild(document.createElement("iframe"));
  frame.sandbox = "allow-scripts";
  frame.style = `width: ${width}px; border: 0`;

  const info = { name: "test host", version: "1" };
  window.bridge = new AppBridge(null, info, { serverTools: {} }, { hostContext });
  bridge.oncalltool = (params) => callTool(params.name, params.arguments);
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));

  const policy = `<meta http-equiv="Content-Security-Policy" content="${DEFAULT_POLICY}">`;
  frame.srcdoc = html.replace("<head>", `<head>${policy}`);
  await initialized;
};
