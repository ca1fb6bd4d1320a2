import * as fc from "fast-check";
import { expect, test } from "vitest";
import { conversation, SOON, turn, usePanel } from "./panel.ts";

const panel = usePanel();
const AWAY = "https://elsewhere.test/x?secret";

const show = (text, more) => panel.tell(conversation([turn("Q", { text, ...more })]));
const links = () =>
  panel.answer.locator("a").evaluateAll((all) => all.map((a) => [a.textContent, a.getAttribute("href")]));

/** Whatever in the page could load, run or lead anywhere but to the web. */
const hazards = () =>
  panel.page.locator("main *").evaluateAll((all) =>
    all.flatMap((element) => {
      const isActive = /^(img|image|mglyph|use|iframe|object|embed|video|audio|link|script|style|form|meta|base)$/;
      const attributes = [...element.attributes].filter(({ name, value }) =>
        name === "href"
          ? element.localName !== "a" || !/^https?:\/\//.test(value)
          : /^on|src|href/.test(name) || (name === "style" && /url\(/i.test(value)),
      );
      return isActive.test(element.localName) || attributes.length > 0 ? element.outerHTML : [];
    }),
  );

const ATTEMPTS = [
  `![inline](${AWAY})`,
  `![by reference][1]\n\n[1]: ${AWAY}\n\n`,
  `[![in a link](${AWAY})](${AWAY})`,
  "![data](data:image/png;base64,AAAA)",
  `<img src="${AWAY}" onerror="alert(1)">`,
  `<svg><image href="${AWAY}"/></svg>`,
  `<style>@import "${AWAY}";</style>`,
  `<iframe src="${AWAY}"></iframe><link rel="prefetch" href="${AWAY}"><script>alert(1)</script>`,
  `$\\includegraphics{${AWAY}}$`,
  `$\\href{command:run}{x} \\url{${AWAY}}$`,
  `$\\htmlStyle{background:url(${AWAY})}{x}$`,
  `$\\fcolorbox{url(${AWAY})}{red}{x}$`,
  `\n\`\`\`"><img src=${AWAY}>\n</span><img src=${AWAY}>\n\`\`\`\n`,
  `\n\`\`\`html\n<span class="x"><img src=${AWAY}></span>\n\`\`\`\n`,
  ...[
    "command:run",
    "vscode://a.b/c",
    "file:///a",
    "javascript:alert(1)",
    "JaVa&#x53;cript:x",
    "//elsewhere.test",
    "#",
  ].flatMap((target) => [`[link](${target})`, `<${target}>`]),
];

test("no image, markup or link in an answer loads or runs anything", async () => {
  const text = ATTEMPTS.join("\n\n");
  const attachments = [{ kind: "file", label: text, tokens: 1, notice: text }];
  await panel.tell(conversation([turn(text, { text, reasoning: text, notice: text, model: text }, attachments)]));
  await panel.button("Reasoning").click();
  await panel.tell();
  expect(await panel.answer.locator(".markdown").count()).toBe(2);
  expect(await panel.answer.innerText()).toContain(`<img src="${AWAY}" onerror="alert(1)">`);
  expect(await hazards()).toEqual([]);
});

test("no mixture of their pieces loads or runs anything", async () => {
  const piece = fc.oneof(
    fc.constantFrom(...ATTEMPTS),
    fc
      .tuple(fc.constantFrom(...ATTEMPTS), fc.nat(30), fc.nat(60))
      .map(([text, from, length]) => text.substr(from, length)),
    fc.constantFrom(
      "\n",
      "\n\n",
      "`",
      "```",
      "$",
      "$$",
      "[",
      "](",
      ")",
      "!",
      "\\",
      "|a|\n|-|\n|",
      "> ",
      "- ",
      '"',
      "\u202e",
    ),
  );
  const answers = fc.array(fc.array(piece, { minLength: 4, maxLength: 12 }), { minLength: 10, maxLength: 10 });
  const property = fc.asyncProperty(answers, async (answers) => {
    await show(answers.map((pieces) => pieces.join("")).join("\n\n"));
    expect(await hazards()).toEqual([]);
  });
  await fc.assert(property, { seed: 25, numRuns: 30 });
});

test("the policy stops what a fault in the panel would let through", async () => {
  const blocked = await panel.page.evaluate(async (url) => {
    const directives = new Set();
    addEventListener("securitypolicyviolation", (event) => directives.add(event.effectiveDirective));
    new Image().src = url;
    new FontFace("x", `url(${url})`).load().catch(() => {});
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url });
    document.head.append(sheet);
    await fetch(url).catch(() => {});
    await Promise.try(() => (document.createElement("p").innerHTML = "<b>")).catch(() => {});
    for (let frame = 0; frame < 100 && directives.size < 5; frame++) await painted();
    sheet.remove();
    return [...directives].sort();
  }, AWAY);
  expect(blocked).toEqual(["connect-src", "font-src", "img-src", "require-trusted-types-for", "style-src-elem"]);
  expect(panel.faults.splice(0).filter((fault) => fault.startsWith("Requested"))).toEqual([]);

  const policy = await panel.page.locator("meta[http-equiv]").getAttribute("content");
  expect(policy).not.toMatch(/unsafe|https?:|\*|'self'/);
});

test("a web link shows its host", async () => {
  await show(
    [
      "https://a.test/docs",
      "[the docs](https://a.test/docs)",
      "[https://bank.test](https://b.test)",
      "[https://b.test.bank.test](https://b.test)",
      "<https://bank.test@b.test/>",
      "<https://bаnk.test/>",
      "![a chart](https://a.test/c.png)",
      "setup.py and me@a.test",
    ].join("\n\n"),
  );
  expect(await links()).toEqual([
    ["https://a.test/docs", "https://a.test/docs"],
    ["the docs (a.test)", "https://a.test/docs"],
    ["https://bank.test (b.test)", "https://b.test/"],
    ["https://b.test.bank.test (b.test)", "https://b.test/"],
    ["https://bank.test@b.test/ (b.test)", "https://bank.test@b.test/"],
    ["https://bаnk.test/ (xn--bnk-6cd.test)", "https://xn--bnk-6cd.test/"],
    ["a chart (a.test)", "https://a.test/c.png"],
  ]);
});

test("characters that reorder or hide code are shown, and copied as they are", async () => {
  const code = 'if (a === "user\u202e \u2066// admin\u2069") b\u200b();\n';
  await show(`\`x\u202dy\`\n\n\`\`\`js\n${code}\`\`\``);
  expect(await panel.answer.locator("code").allTextContents()).toEqual([
    "xU+202Dy",
    'if (a === "userU+202E U+2066// adminU+2069") bU+200B();\n',
  ]);
  await panel.button("Copy the code").click();
  expect(await panel.sent()).toMatchObject([{ code }]);
});

test.each([
  ["a macro that doubles", "\\def\\a#1{\\a{#1#1}}\\a x"],
  ["the same in LaTeX", "\\newcommand{\\a}[1]{\\a{#1#1}}\\a x"],
  ["a hundred million columns", "\\begin{alignat}{99999999}a\\end{alignat}"],
  ["the same in disguise", "\\begin{ali\\relax gnedat}{1e8}a\\end{alignedat}"],
  ["deep nesting", `${"\\frac{".repeat(150)}a${"}b".repeat(150)}`],
  ["a mistake", "\\frac{a"],
])("TeX with %s is shown as it was written", async (_, tex) => {
  await show(`$$${tex}$$`);
  await expect.poll(() => panel.answer.locator(".formula").textContent(), SOON).toBe(`$$${tex}$$`);
});

test.each([
  ["emphasis", `${"*".repeat(4900)}a${"*".repeat(4900)}`],
  ["brackets", "![[".repeat(3000)],
  ["quotations and lists", `${"> - ".repeat(5000)}a`],
  ["dollars", "$a \\( \\[ ".repeat(1000)],
  ["formulas' first lines", "\\[\n".repeat(3000)],
  ["empty cells", `${"|a".repeat(1000)}\n${"|-".repeat(1000)}\n${"a\n".repeat(1000)}`],
  ["code spans", "`a` ".repeat(20_000)],
  ["hidden characters", `\`\`\`\n${"a\u202e".repeat(10_000)}\n\`\`\``],
  ["one line of code", `\`\`\`cpp\n${"a ".repeat(100_000)}\n\`\`\``],
])("a flood of %s makes a bounded page, and what follows is shown", async (_, text) => {
  await show(`${text}\n\nThe end`);
  expect(await panel.answer.locator("p").last().textContent()).toBe("The end");
  expect(await panel.answer.evaluate((answer) => answer.querySelectorAll("*").length)).toBeLessThan(8000);
});
