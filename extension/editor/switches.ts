import * as vscode from "vscode";

const SNOOZE_MINUTES = 30;

/** The user's ways to turn completions off: for a language, for all of them, or for a while. */
export class Switches implements vscode.Disposable {
  private snooze?: NodeJS.Timeout;
  /** Those of the last document, since reading a setting copies all of its section. */
  private settings?: { document?: vscode.TextDocument; language?: string; isEnabled: boolean; editorAsks: boolean };
  private readonly subscriptions: vscode.Disposable;

  /** `onChange` is told why completions are off in the active editor, if they are. */
  constructor(private readonly onChange: (reason: string | undefined) => void) {
    const report = (): void => {
      this.settings = undefined;
      this.report();
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor(report),
      vscode.workspace.onDidChangeConfiguration(report),
    );
    report();
  }

  get isSnoozed(): boolean {
    return this.snooze !== undefined;
  }

  isEnabled(document: vscode.TextDocument | undefined): boolean {
    return this.settingsFor(document).isEnabled;
  }

  /** Whether VS Code will ask without being told to, and be answered. */
  isAutomatic(document: vscode.TextDocument | undefined): boolean {
    return this.settingsFor(document).editorAsks && !this.whyOff(document);
  }

  whyOff(document: vscode.TextDocument | undefined): string | undefined {
    if (this.isSnoozed) return "completions are snoozed";
    return this.isEnabled(document)
      ? undefined
      : `galerne.enabled is off${document ? ` for ${document.languageId}` : ""}`;
  }

  toggleSnooze(): void {
    clearTimeout(this.snooze);
    this.snooze = this.isSnoozed ? undefined : setTimeout(() => this.toggleSnooze(), SNOOZE_MINUTES * 60_000);
    this.report();
  }

  async toggleLanguage(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document) return void vscode.window.showInformationMessage("Open a file in that language first.");
    const settings = vscode.workspace.getConfiguration("galerne", document);
    // The user's setting would have no effect under one of the workspace's.
    const isGlobal = settings.inspect("enabled")?.workspaceLanguageValue === undefined;
    await settings.update("enabled", !this.isEnabled(document), isGlobal, true);
  }

  dispose(): void {
    clearTimeout(this.snooze);
    this.subscriptions.dispose();
  }

  private settingsFor(document: vscode.TextDocument | undefined): NonNullable<Switches["settings"]> {
    const language = document?.languageId;
    if (this.settings && this.settings.document === document && this.settings.language === language)
      return this.settings;
    const isOn = (section: string): boolean =>
      vscode.workspace.getConfiguration(section, document).get("enabled", true);
    return (this.settings = {
      document,
      language,
      isEnabled: isOn("galerne"),
      editorAsks: isOn("editor.inlineSuggest"),
    });
  }

  private report(): void {
    this.onChange(this.whyOff(vscode.window.activeTextEditor?.document));
  }
}
