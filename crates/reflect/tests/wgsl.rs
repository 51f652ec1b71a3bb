//! WGSL, as its source declares it.

use insta::assert_snapshot;
use serde_json::Value;
use shadewright_reflect::{Reflection, reflect};
use shadewright_source::Sources;
use shadewright_wgsl::Options;
use shadewright_wgsl::declarations::declarations;

fn facts_with(text: &str, options: &Options) -> Reflection {
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let file = sources.add("a.wgsl", text).unwrap();
    let words = shadewright_wgsl::compile(&sources, file, options, &mut diagnostics);
    let words = words.unwrap_or_else(|| panic!("{diagnostics:?}"));
    reflect(&words).unwrap().with_wgsl(declarations(text, options).unwrap())
}

/// One list of the JSON, an item to a line.
fn items(text: &str, options: &Options, key: &str) -> String {
    let json: Value = serde_json::from_str(&facts_with(text, options).to_json()).unwrap();
    json["wgsl"][key].as_array().unwrap().iter().map(|item| item.to_string().replace('"', "") + "\n").collect()
}

const SCENE: &str = "
    struct Camera { rotation: mat2x2f, zoom: f32 }
    struct Lights { count: atomic<u32>, all: array<Light> }
    alias Colour = vec3f;
    struct Light { colours: array<Colour, 1 + 1>, @size(32) range: f32 }
    struct Varyings { @builtin(position) place: vec4f, @location(0) @interpolate(flat) index: u32 }
    @group(0) @binding(0) var<uniform> camera: Camera;
    @group(0) @binding(2) var tester: sampler_comparison;
    @group(0) @binding(1) var shadow: texture_depth_2d;
    @group(1) @binding(0) var<storage, read_write> lights: Lights;
    @group(1) @binding(1) var<storage> spare: array<Camera>;
    var<immediate> time: f32;
    override gain: f32;
    @vertex fn place(@location(3) corner: vec2f) -> Varyings {
        return Varyings(vec4(camera.rotation * corner, time, gain), 0);
    }
    @fragment fn shade(in: Varyings) -> @location(0) vec4f {
        return vec4(textureSampleCompare(shadow, tester, vec2f(), camera.zoom) * lights.all[in.index].range);
    }";

#[test]
fn the_tables_show_declared_types() {
    assert_snapshot!(facts_with(SCENE, &Options::default()), @r"
    Entry points
      name   stage
      place  Vertex
      shade  Fragment

    Descriptors
      set  binding  kind            name    type                size  stages            notes
      0    0        uniform_buffer  camera  Camera              24    fragment, vertex
      0    1        sampled_image   shadow  texture_depth_2d          fragment          depth
      0    2        sampler         tester  sampler_comparison        fragment
      1    0        storage_buffer  lights  Lights              80    fragment          read-write
      1    1        storage_buffer  spare   array<Camera>       24    unused            read-only, array stride 24

    Push constants
      name  type  size  stages
      time  f32   4     vertex

    Inputs
      entry point  location  name    type       notes
      place        3         corner  vec2<f32>
      shade                  place   vec4<f32>  built-in position
      shade        0         index   u32

    Outputs
      entry point  location  name   type       notes
      place                  place  vec4<f32>  built-in position
      place        0         index  u32
      shade        0                vec4<f32>

    Overrides
      name  type  default            specialization constant
      gain  f32   none: must be set  0

    struct Camera (24 bytes)
      offset  size  name      type
      0       16    rotation  mat2x2<f32>
      16      4     zoom      f32

    struct Light (64 bytes)
      offset  size  name     type                 notes
      0       32    colours  array<vec3<f32>, 2>  array stride 16
      32      4     range    f32

    struct Lights (80 bytes)
      offset  size  name   type          notes
      0       4     count  atomic<u32>
      16      64    all    array<Light>  array stride 64
    ");
}

#[test]
fn a_binding_is_an_entry_of_a_bind_group_layout() {
    assert_snapshot!(items(SCENE, &Options::default(), "bindings"), @r"
    {group:0,binding:0,name:camera,type:Camera,struct:Camera,buffer:{type:uniform,min_binding_size:24},visibility:[fragment,vertex],entry_points:[place,shade]}
    {group:0,binding:2,name:tester,type:sampler_comparison,sampler:{type:comparison},visibility:[fragment],entry_points:[shade]}
    {group:0,binding:1,name:shadow,type:texture_depth_2d,texture:{sample_type:depth,view_dimension:2d,multisampled:false},visibility:[fragment],entry_points:[shade]}
    {group:1,binding:0,name:lights,type:Lights,struct:Lights,buffer:{type:storage,min_binding_size:80},visibility:[fragment],entry_points:[shade]}
    {group:1,binding:1,name:spare,type:array<Camera>,struct:Camera,array_stride:24,buffer:{type:read-only-storage,min_binding_size:24},visibility:[],entry_points:[]}
    ");
}

#[test]
fn only_the_chosen_entry_point_counts_as_a_user() {
    let options = Options { entry_point: Some("shade"), ..Options::default() };
    assert_snapshot!(items(SCENE, &options, "entry_points") + &items(SCENE, &options, "immediates"), @r"
    {name:shade,stage:fragment,inputs:[{name:place,type:vec4<f32>,builtin:position},{name:index,type:u32,location:0}],outputs:[{name:,type:vec4<f32>,location:0}]}
    {name:time,type:f32,size:4,visibility:[],entry_points:[]}
    ");
}

#[test]
fn every_kind_of_texture_has_its_layout() {
    let text = "
        @group(0) @binding(0) var a: texture_cube_array<i32>;
        @group(0) @binding(1) var b: texture_multisampled_2d<f32>;
        @group(0) @binding(2) var c: texture_storage_2d_array<bgra8unorm, write>;
        @group(0) @binding(3) var d: texel_buffer<r32uint, read_write>;
        @group(0) @binding(4) var e: binding_array<texture_3d<u32>, 4>;
        @group(0) @binding(5) var f: texture_external;
        @group(0) @binding(6) var g: texture_depth_multisampled_2d;";
    assert_snapshot!(items(text, &Options::default(), "bindings"), @r"
    {group:0,binding:0,name:a,type:texture_cube_array<i32>,texture:{sample_type:sint,view_dimension:cube-array,multisampled:false},visibility:[],entry_points:[]}
    {group:0,binding:1,name:b,type:texture_multisampled_2d<f32>,texture:{sample_type:unfilterable-float,view_dimension:2d,multisampled:true},visibility:[],entry_points:[]}
    {group:0,binding:2,name:c,type:texture_storage_2d_array<bgra8unorm, write>,storage_texture:{access:write-only,format:bgra8unorm,view_dimension:2d-array},visibility:[],entry_points:[]}
    {group:0,binding:3,name:d,type:texel_buffer<r32uint, read_write>,texel_buffer:{access:read-write,format:r32uint},visibility:[],entry_points:[]}
    {group:0,binding:4,name:e,type:binding_array<texture_3d<u32>, 4>,texture:{sample_type:uint,view_dimension:3d,multisampled:false},count:4,visibility:[],entry_points:[]}
    {group:0,binding:5,name:f,type:texture_external,external_texture:{},visibility:[],entry_points:[]}
    {group:0,binding:6,name:g,type:texture_depth_multisampled_2d,texture:{sample_type:depth,view_dimension:2d,multisampled:true},visibility:[],entry_points:[]}
    ");
}

#[test]
fn a_texture_must_be_filterable_only_if_it_meets_a_sampler() {
    let text = "
        @group(0) @binding(0) var loaded: texture_2d<f32>;
        @group(0) @binding(1) var sampled: texture_2d<f32>;
        @group(0) @binding(2) var linear: sampler;
        fn inner(t: texture_2d<f32>) -> vec4f { let u = t; return textureSample(u, linear, vec2f()); }
        fn outer(a: texture_2d<f32>, b: texture_2d<f32>) -> vec4f { return textureLoad(a, vec2(0), 0) + inner(b); }
        @fragment fn main() -> @location(0) vec4f { return outer(loaded, sampled); }";
    assert_snapshot!(items(text, &Options::default(), "bindings"), @r"
    {group:0,binding:0,name:loaded,type:texture_2d<f32>,texture:{sample_type:unfilterable-float,view_dimension:2d,multisampled:false},visibility:[fragment],entry_points:[main]}
    {group:0,binding:1,name:sampled,type:texture_2d<f32>,texture:{sample_type:float,view_dimension:2d,multisampled:false},visibility:[fragment],entry_points:[main]}
    {group:0,binding:2,name:linear,type:sampler,sampler:{type:filtering},visibility:[fragment],entry_points:[main]}
    ");
}

#[test]
fn an_override_says_who_can_set_it() {
    let text = "
        override needed: u32;
        @id(7) override scale = 0.1;
        override twice = needed * 2;
        override given = -3;
        override flag = true;
        override frozen = 4.0;
        @compute @workgroup_size(u32(frozen)) fn main() { _ = f32(twice) * scale; }";
    let options = Options { overrides: &[("given".to_owned(), -5.0)], ..Options::default() };
    assert_snapshot!(items(text, &options, "overrides"), @r"
    {name:needed,type:u32,key:needed,spec_id:0,required:true}
    {name:scale,type:f32,key:7,spec_id:7,default:0.1}
    {name:twice,type:u32,key:twice,derived:true}
    {name:given,type:i32,key:given,given:-5}
    {name:flag,type:bool,key:flag,spec_id:3,default:true}
    {name:frozen,type:f32,key:frozen,default:4.0}
    ");
    assert_snapshot!(facts_with(text, &options), @r"
    Entry points
      name  stage      workgroup size
      main  GLCompute  4 x 1 x 1

    Overrides
      @id  name    type  default                  specialization constant
           needed  u32   none: must be set        0
      7    scale   f32   0.1                      7
           twice   u32   follows other overrides  none
           given   i32   given as -5              none
           flag    bool  true                     3
           frozen  f32   4.0                      none
    ");
}
