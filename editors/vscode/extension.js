// Starts `shadewright lsp`, which does all the work.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const WATCHED = "**/*.{glsl,wgsl,wesl,vert,tesc,tese,geom,frag,comp,task,mesh,rgen,rint,rahit,rchit,rmiss,rcall,h,toml}";

/** @type {LanguageClient | undefined} */
let client;

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
async function activate(context) {
  const settings = vscode.workspace.getConfiguration("shadewright");
  const fileEvents = vscode.workspace.createFileSystemWatcher(WATCHED);
  context.subscriptions.push(fileEvents);
  client = new LanguageClient(
    "shadewright",
    "Shadewright",
    { command: settings.get("path", "shadewright"), args: ["lsp"] },
    {
      documentSelector: [{ language: "glsl" }, { language: "wgsl" }, { language: "wesl" }],
      initializationOptions: settings,
      synchronize: { configurationSection: "shadewright", fileEvents },
    },
  );
  await client.start();
}

/** @returns {Promise<void> | undefined} */
function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
