// Reading and plain forms work without any of this.
import "./frame.js";
import "./language.js";
import "./place.js";
import "./reference.js";
import "./drill.js";
import "./lines.js";
import "./palette.js";
import "./pin.js";
import "./work.js";
import "./in-place.js";
import "./figures.js";
