import { deflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";

const source = (page) => page.getByRole("textbox", { name: "Shader source" });
const shown = (page) => page.locator("#text");
const tab = (page, name) => page.getByRole("tab", { name, exact: true });
const link = (work) => `/#${deflateSync(JSON.stringify(work)).toString("base64url")}`;
const settled = (page) => expect(page.getByRole("tabpanel")).toHaveAttribute("aria-busy", "false");
const pixel = (page, x, y) =>
  page.locator("canvas").evaluate((canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data], [x, y]);

const RED = "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { colour = vec4(1, 0, 0, 1); }";

test("every example shows something, and the page asks only for its own files", async ({ page, baseURL }) => {
  const [foreign, errors] = [[], []];
  page.context().on("request", (request) => request.url().startsWith(baseURL) || foreign.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  await page.goto("/");
  for (const label of (await page.locator("#examples option").allTextContents()).slice(1)) {
    await page.getByLabel("Start from").selectOption(label);
    await settled(page);
    await expect(page.locator("#report")).toBeHidden();
    await expect(page.locator("#picture, #buffers, #text").filter({ visible: true })).toHaveCount(1);
  }
  expect([foreign, errors]).toEqual([[], []]);
});

test("each tab shows the shader in its own form", async ({ page }) => {
  await page.goto(link({ text: RED }));
  await expect.poll(() => pixel(page, 5, 5)).toEqual([255, 0, 0, 255]);
  const forms = {
    GLSL: "#version 450",
    HLSL: "SV_Target",
    MSL: "[[color(0)]]",
    WGSL: "@fragment",
    Reflection: '"colour"',
  };
  for (const [name, words] of Object.entries({ ...forms, "SPIR-V": "OpName" })) {
    await tab(page, name).click();
    await expect(shown(page)).toContainText(words);
  }
  await page.getByLabel("Optimise").check();
  await settled(page);
  await expect(shown(page)).toContainText("OpReturn");
  await expect(shown(page)).not.toContainText("OpName");
});

test("a kernel's buffers follow its inputs", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("Start from").selectOption("A parallel sum (GLSL)");
  await expect(page.locator("#buffers")).toContainText("sums: [10, 0");
  await page.getByLabel("Inputs").fill('{ "values": [0.5, 2] }');
  await expect(page.locator("#buffers")).toContainText("sums: [2.5, 0");
  await page.getByLabel("Inputs").fill("{");
  await expect(page.locator("#report")).toContainText("not JSON");
});

test("one of several entry points is chosen", async ({ page }) => {
  const stage = (name, colour) => `@fragment fn ${name}() -> @location(0) vec4f { return vec4f(${colour}); }\n`;
  await page.goto(link({ name: "shader.wgsl", text: stage("red", "1, 0, 0, 1") + stage("blue", "0, 0, 1, 1") }));
  await page.getByLabel("Entry point").selectOption("blue");
  await expect.poll(() => pixel(page, 0, 0)).toEqual([0, 0, 255, 255]);
});

test("a mistake is underlined as it is typed, and has a fix", async ({ page }) => {
  await page.goto("/");
  await source(page).fill(RED.replace("colour =", "colur ="));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("colur");
  await expect(page.locator("#report")).toContainText("shader.frag:3:15");
  await page.locator(".cm-lintRange-error").hover();
  await page.getByRole("button", { name: "Write colour" }).click();
  await expect(page.locator("#report")).toBeHidden();
});

test("names are described and completed, and the text is formatted", async ({ page }) => {
  await page.goto(link({ name: "shader.wgsl", text: "const  side = 4 * 2;\n" }));
  await source(page)
    .getByText("side")
    .hover({ position: { x: 75, y: 10 } });
  await expect(page.locator(".hover")).toContainText("= 8");
  await source(page).press("Control+End");
  await source(page).pressSequentially("const area = sid");
  await page.getByRole("option", { name: /^side/ }).click();
  await source(page).pressSequentially(";");
  await page.getByRole("button", { name: "Format" }).click();
  await expect.poll(() => source(page).innerText()).toContain("const side = 4 * 2;\nconst area = side;");
});

test("work outlasts a reload, an example and a link", async ({ page }) => {
  await page.goto("/");
  await source(page).fill("// mine ☃");
  await page.reload();
  await expect(source(page)).toHaveText("// mine ☃");
  await page.getByLabel("Start from").selectOption("A Julia set (WGSL)");
  await page.goto(link({ text: RED }));
  await expect(source(page)).toContainText("colour");
  await page.reload();
  await page.getByLabel("Start from").selectOption("Your earlier work");
  await expect(source(page)).toHaveText("// mine ☃");
});

test("a link carries the source to another browser, where it stays text", async ({ page, browser }) => {
  const markup = '<img src=x onerror="document.title=1">';
  await page.goto("/");
  await source(page).fill(`#version 450\n// ${markup} ☃\nfloat named;\n#error ${markup}`);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect(page.getByRole("status")).toHaveText("The link is copied.");
  const other = await (await browser.newContext()).newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(source(other)).toContainText(`${markup} ☃`);
  await expect(other.locator("#report")).toContainText(markup);
  await other.locator(".cm-lintRange-error").first().hover();
  await expect(other.locator(".cm-tooltip")).toContainText(markup);
  await expect(other.locator("img[onerror]")).toHaveCount(0);
});

test("a damaged or swollen link is refused", async ({ page }) => {
  for (const address of [
    link({ text: RED }).slice(0, -9),
    link({ text: " ".repeat(5 << 20) }),
    link({ tab: "none" }),
  ]) {
    await page.goto("about:blank");
    await page.goto(address);
    await expect(page.getByRole("status")).toContainText("damaged");
    await expect(source(page)).toContainText("planet");
  }
});

test("an endless shader leaves the page free", async ({ page }) => {
  const endless =
    "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() { while (++n % 1000000 != 0); }";
  await page.goto(link({ name: "shader.comp", text: endless, groups: 60000 }));
  await source(page).getByText("uint").hover();
  await source(page).press("Control+End");
  await source(page).pressSequentially("?");
  await expect(page.locator(".cm-lintRange-error")).toBeVisible();
  await source(page).press("Backspace");
  await page.waitForTimeout(1000);
  await expect(page.getByRole("tabpanel")).toHaveAttribute("aria-busy", "true");
  await tab(page, "HLSL").click();
  await expect(shown(page)).toContainText("numthreads", { timeout: 10_000 });
});

test("the keyboard alone leaves the editor and changes tabs", async ({ page }) => {
  await page.goto("/");
  await source(page).focus();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(tab(page, "Run")).toBeFocused();
  await page.keyboard.press("ArrowLeft");
  await expect(tab(page, "Reflection")).toBeFocused();
  await expect(shown(page)).toContainText("entry_points");
});

test("the page fits a phone, and follows the system's theme", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.goto("/");
  await settled(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 24, 29)");
});
