import { battery } from "systeminformation/battery";

const RECHECK_MS = 60_000;

/** Whether the machine runs on its battery. The system is asked only while someone asks here, and never waited for. */
export class Power {
  private onBattery: boolean = false;
  private checked: number = -Infinity;

  constructor(private readonly onChecked: (isOnBattery: boolean) => void = () => {}) {}

  get isOnBattery(): boolean {
    if (Date.now() - this.checked > RECHECK_MS) {
      this.checked = Date.now();
      battery()
        // On Linux the library misses some chargers once the battery is full.
        .then((all) => (this.onBattery = all.some((it) => !it.acConnected && (it.percent ?? 100) < 100)))
        .then(this.onChecked)
        .catch(() => {});
    }
    return this.onBattery;
  }
}
