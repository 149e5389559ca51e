import "./assets/2d61005e58ee/warpback.js";
