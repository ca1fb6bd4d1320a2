import { build } from "esbuild";

/** Fills dist/webview/ with the panel's script and its style sheet, which holds the fonts. */
export async function bundleWebview(): Promise<void> {
  await build({
    entryPoints: ["webview/main.tsx"],
    outdir: "dist/webview",
    bundle: true,
    minify: true,
    target: "es2024",
    loader: { ".ttf": "dataurl", ".woff2": "dataurl" },
    plugins: [
      {
        name: "one format of KaTeX's fonts",
        setup: (build) =>
          build.onResolve({ filter: /KaTeX_.*\.(woff|ttf)$/ }, () => ({ path: "data:,", external: true })),
      },
    ],
  });
}
