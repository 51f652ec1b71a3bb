// Carries typed arrays and plain values to the module and back.

import { bytesOf } from "./call.js";

const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float16: globalThis.Float16Array,
  float32: Float32Array,
  float64: Float64Array,
};

export type NumberArray = InstanceType<(typeof ARRAYS)[keyof typeof ARRAYS]> | Uint8ClampedArray;

/** Numbers with the length of each axis. A picture's shape is its height, width and channels. */
export interface Shaped {
  data: NumberArray;
  shape: number[];
}

/** The contents of a buffer, a member or an image. An `ArrayBuffer` is a whole buffer as it is laid out. */
export type Data = number | bigint | boolean | NumberArray | Shaped | ArrayBuffer | Data[] | { [member: string]: Data };

/** Data as the module takes and gives it. */
export type Parcel =
  | { json: string }
  | { array: { dtype: keyof typeof ARRAYS; shape: number[]; bytes: Uint8Array } }
  | { members: [string, Parcel][] }
  | { bytes: Uint8Array };

function isShaped(value: unknown): value is Shaped {
  const { data, shape } = Object(value);
  return ArrayBuffer.isView(data) && Array.isArray(shape);
}

function hasArray(value: unknown): boolean {
  return ArrayBuffer.isView(value) || (!Array.isArray(value) && Object.values(Object(value)).some(hasArray));
}

/** JSON has no infinity, NaN or 64-bit integer, so those go as strings. */
function toJson(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return [...(value as NumberArray)];
  return typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value)) ? String(value) : value;
}

function parse(json: string): Data {
  const exact = json.replace(/(?<=^|[[,:])-?\d{16,}(?=$|[\],}])/g, '"$&"');
  return JSON.parse(exact, (_key, value) => {
    if (typeof value !== "string") return value;
    return /\d/.test(value) ? BigInt(value) : Number(value.replace("inf", "Infinity"));
  });
}

export function pack(value: Data): Parcel {
  if (value instanceof ArrayBuffer) return { bytes: bytesOf(value) };
  if (ArrayBuffer.isView(value)) return pack({ data: value, shape: [value.length] });
  if (isShaped(value)) {
    const type = value.data[Symbol.toStringTag].replace(/Big|Clamped|Array/g, "").toLowerCase();
    return { array: { dtype: type as keyof typeof ARRAYS, shape: value.shape, bytes: bytesOf(value.data) } };
  }
  if (hasArray(value)) return { members: Object.entries(value).map(([name, member]) => [name, pack(member)]) };
  return { json: JSON.stringify(value, toJson) };
}

/** A new value, in the form of the one that was `given` for it. */
export function unpack(parcel: Parcel, given?: Data): Data {
  if ("json" in parcel) return parse(parcel.json);
  if ("bytes" in parcel) return parcel.bytes.buffer as ArrayBuffer;
  if ("members" in parcel) {
    return Object.fromEntries(parcel.members.map(([name, member]) => [name, unpack(member, Object(given)[name])]));
  }
  const data = new ARRAYS[parcel.array.dtype](parcel.array.bytes.buffer as ArrayBuffer);
  return ArrayBuffer.isView(given) ? data : { data, shape: parcel.array.shape };
}
