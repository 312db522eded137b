import js from "@eslint/js";
import globals from "globals";

// The scripts of release 1.0 are not linted. Add no name to this list.
const released = `annotate annotate-alerts annotate-grade annotate-seat compare composer draft feed http live login panel
  replay replay-fork replay-list replay-notes replay-parts replay-player replay-sent results results-plots room session
  shortcuts side stage study study-parts study-results tasks tasks-editor tasks-fields tour tour-scores`.split(/\s+/);

export default [
  { ignores: released.map((name) => `aah_app/ui/static/${name}.js`) },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
];
