// What Emscripten makes of the C interface. Pointers are byte offsets into the heap, whose views
// are replaced whenever it grows. A function that returns a struct takes its address first.
export interface CInterface {
  [name: `_${string}`]: (...values: number[]) => number;
  HEAPU8: Uint8Array;
  HEAP32: Int32Array;
  HEAPF32: Float32Array;
  UTF8ToString(pointer: number): string;
}

export default function instantiate(): Promise<CInterface>;
