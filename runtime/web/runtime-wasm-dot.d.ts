export { default } from "./runtime-wasm.js";
