import golden from "../golden/smollm2.json";
import { testAgainstGolden } from "../support/golden-model.ts";
import { STARTER_GGUF } from "../support/models.ts";

testAgainstGolden(STARTER_GGUF, golden);
