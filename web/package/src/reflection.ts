// The JSON of `shadewright reflect`. A key is left out where the module says nothing.

/** A length or a workgroup's side. With neither key, an array of any length. */
export interface Size {
  value?: number;
  spec_id?: number;
}

export interface Typed {
  name: string;
  /** As GLSL spells it, without array lengths. */
  type: string;
  /** A key of `Reflection.structs`. */
  struct?: string;
  array?: Size[];
  array_stride?: number;
  format?: string;
  size?: number;
  location?: number;
  built_in?: string;
}

export interface Member extends Typed {
  offset?: number;
  matrix_stride?: number;
  row_major?: true;
}

export interface Variable extends Typed {
  id: number;
  kind: string;
  set?: number;
  binding?: number;
  component?: number;
  index?: number;
  read_only?: true;
  write_only?: true;
}

export interface Reflection {
  entry_points: { name: string; stage: string; workgroup_size?: Size[]; uses: number[] }[];
  descriptors: Variable[];
  push_constants: Variable[];
  inputs: Variable[];
  outputs: Variable[];
  other_variables: Variable[];
  specialization_constants: { id: number; name: string; type: string; default: number | boolean | null }[];
  structs: Record<string, { name: string; size?: number; members: Member[] }>;
  /** For WGSL, what the source declares. */
  wgsl?: Record<string, unknown>;
}
