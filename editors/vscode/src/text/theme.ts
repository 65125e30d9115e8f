/** The colours of syntax in the user's theme. No API tells them, so they are read from its file. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { ColorThemeKind, Disposable, extensions, window, workspace } from "vscode";

interface Rule {
  scope?: string | string[];
  settings?: { foreground?: string };
}

interface Manifest {
  contributes?: { themes?: { id?: string; label?: string; uiTheme: string; path: string }[] };
}

/** The server's classes in order: a scope for each, and its colours where the theme is not found. */
const CLASSES = [
  { scope: "comment.line", dark: "#6a9955", light: "#008000" },
  { scope: "string.quoted.double", dark: "#ce9178", light: "#a31515" },
  { scope: "constant.numeric", dark: "#b5cea8", light: "#098658" },
  { scope: "storage.type", dark: "#569cd6", light: "#0000ff" },
  { scope: "keyword.control", dark: "#c586c0", light: "#af00db" },
  { scope: "entity.name.function", dark: "#dcdcaa", light: "#795e26" },
  { scope: "entity.name.type", dark: "#4ec9b0", light: "#267f99" },
  { scope: "variable.other.readwrite", dark: "#9cdcfe", light: "#001080" },
];

/** Each kind of theme as manifests name it, and as the setting does that follows the system. */
const KINDS = {
  [ColorThemeKind.Dark]: ["vs-dark", "Dark"],
  [ColorThemeKind.Light]: ["vs", "Light"],
  [ColorThemeKind.HighContrast]: ["hc-black", "HighContrast"],
  [ColorThemeKind.HighContrastLight]: ["hc-light", "HighContrastLight"],
};

/** A theme that is picked from the list is shown before its setting is written. */
export function onThemeChange(listener: () => void): Disposable {
  return Disposable.from(
    window.onDidChangeActiveColorTheme(listener),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("workbench.colorTheme")) listener();
    }),
  );
}

export function isLight(): boolean {
  const { kind } = window.activeColorTheme;
  return kind === ColorThemeKind.Light || kind === ColorThemeKind.HighContrastLight;
}

/** A remote window's extensions do not see the themes that are installed on the user's side. */
function themeFile(): string | undefined {
  const [uiTheme, kind = ""] = KINDS[window.activeColorTheme.kind];
  const settings = workspace.getConfiguration();
  const name = settings.get("window.autoDetectColorScheme")
    ? settings.get(`workbench.preferred${kind}ColorTheme`)
    : settings.get("workbench.colorTheme");
  for (const { extensionPath, packageJSON } of extensions.all) {
    const theme = (packageJSON as Manifest).contributes?.themes?.find(
      ({ label = "", id = label }) => name === id || name === `Default ${id}`,
    );
    if (theme && theme.uiTheme === uiTheme) return join(extensionPath, theme.path);
  }
  return undefined;
}

/** Throws for a theme in TextMate's own format. */
function readRules(file: string): Rule[] {
  const theme = parse(readFileSync(file, "utf8")) as { include?: string; tokenColors?: Rule[] };
  const included = theme.include ? readRules(join(dirname(file), theme.include)) : [];
  return included.concat((theme.tokenColors ?? []).filter(({ settings }) => settings?.foreground));
}

/** As in TextMate, the longest selector wins, and then the last. */
function colorOf(scope: string, rules: Rule[]): string | undefined {
  const names = (rule: Rule): string[] => String(rule.scope).split(/\s*,\s*/);
  const rule = rules.findLast((rule) => names(rule).includes(scope));
  if (rule || !scope.includes(".")) return rule?.settings?.foreground;
  return colorOf(scope.slice(0, scope.lastIndexOf(".")), rules);
}

/** A class that the theme leaves in the colour of text has none. */
export function syntaxColors(): (string | undefined)[] {
  try {
    const rules = readRules(themeFile() ?? "");
    return CLASSES.map(({ scope }) => colorOf(scope, rules));
  } catch {
    return CLASSES.map(({ dark, light }) => (isLight() ? light : dark));
  }
}
