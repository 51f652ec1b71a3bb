//! Qualifiers reach the instructions that they are about, through calls, elements and members.

use crate::*;

/// The opcode, or extended instruction, of each result of code that has a decoration, in order.
fn decorated(listing: &str, decoration: &str) -> String {
    let marked = |line: &str| {
        let words: Vec<_> = line.split_whitespace().collect();
        let is_marked =
            words.len() > 3 && words[1] == "=" && listing.contains(&format!("OpDecorate {} {decoration}\n", words[0]));
        is_marked.then(|| words[if words[2] == "OpExtInst" { 5 } else { 2 }].to_owned())
    };
    listing.lines().filter_map(marked).filter(|it| it != "OpVariable").collect::<Vec<_>>().join(" ")
}

#[test]
fn an_index_is_non_uniform_however_it_comes_to_be() {
    for (globals, texture) in [
        ("nonuniformEXT int slot() { return n; }", "maps[slot()]"),
        ("struct Slot { nonuniformEXT int index; };", "maps[Slot(n).index]"),
        ("", "maps[min(nonuniformEXT(n), 3)]"),
        ("", "maps[n > 0 ? nonuniformEXT(n) * 2 : 0]"),
        ("", "nonuniformEXT(maps[n])"),
        (
            "vec4 one(sampler2D map) { return texture(map, vec2(0)); }\n#define texture(m, p) one(m)",
            "maps[nonuniformEXT(n)]",
        ),
        (
            "vec4 all(sampler2D m[4]) { return texture(m[nonuniformEXT(n)], vec2(0)); }\n#define texture(m, p) all(m)",
            "maps",
        ),
    ] {
        let text = format!(
            "layout(binding = 0) uniform sampler2D maps[4]; layout(location = 0) flat in int n; layout(location = 0) out vec4 o;
{globals}\nvoid main() {{ o = texture({texture}, vec2(0)); }}"
        );
        let listing = listing("a.frag", &with_extensions("EXT_nonuniform_qualifier", &text), &recent());
        let sample = lines_with(&listing, &["OpImageSample"]);
        let handle = sample.split_whitespace().nth(4).unwrap();
        assert_has(&listing, &[&format!("OpDecorate {handle} NonUniform"), "SampledImageArrayNonUniformIndexing"]);
    }
}

#[test]
fn a_subgroup_broadcast_makes_an_index_uniform() {
    let text = "layout(binding = 0) uniform sampler2D maps[4]; layout(location = 0) flat in nonuniformEXT int n;
layout(location = 0) out vec4 o; void main() { o = texture(maps[subgroupBroadcastFirst(n)], vec2(0)); }";
    let listing =
        listing("a.frag", &with_extensions("EXT_nonuniform_qualifier KHR_shader_subgroup_ballot", text), &recent());
    assert_eq!(decorated(&listing, "NonUniform"), "OpLoad");
}

#[test]
fn coherent_reaches_behind_a_reference_in_an_element_a_member_or_a_result() {
    for pointer in ["pair[1]", "held", "got()", "(seen > 0 ? plain : held)"] {
        let text = format!(
            "#pragma use_vulkan_memory_model
layout(buffer_reference) buffer Flag {{ uint ready; }};
layout(binding = 0) buffer Data {{ Flag plain; coherent Flag held; uint seen; }};
coherent Flag got() {{ return plain; }}
void main() {{ coherent Flag pair[2] = {{plain, plain}}; seen = {pointer}.ready; }}"
        );
        let listing = listing("a.comp", &with_extensions("EXT_buffer_reference", &text), &recent());
        assert_has(&listing, &["Aligned|MakePointerVisible|NonPrivatePointer 16"]);
    }
}

#[test]
fn only_the_operands_that_count_give_an_operation_its_precision() {
    let relaxed = |statement: &str| {
        let text = format!(
            "#version 320 es\nlayout(binding = 0) buffer Data {{ highp uint high; mediump uint low; mediump int count; highp float real; }};
void main() {{ {statement} }}"
        );
        format!("{statement} relaxes [{}]\n", decorated(&listing("a.comp", &text, &recent()), "RelaxedPrecision"))
    };
    let statements = [
        "high = 1u << count;",
        "low = 1u << count;",
        "high = low << high;",
        "high <<= count;",
        "high = bitfieldExtract(0xffffffffu, count, count);",
        "high = bitfieldInsert(low, low, int(high), 1);",
        "real = float(count > 0) * 65536.0;",
        "real = count > 0 ? 1.0e9 : 0.0;",
        "real = unpackHalf2x16(high).x;",
        "count = findMSB(high);",
        "count = findMSB(low);",
        "high = low * low + high;",
    ];
    insta::assert_snapshot!(statements.map(relaxed).concat(), @r"
    high = 1u << count; relaxes [OpLoad]
    low = 1u << count; relaxes [OpLoad OpShiftLeftLogical]
    high = low << high; relaxes [OpLoad OpShiftLeftLogical]
    high <<= count; relaxes [OpLoad]
    high = bitfieldExtract(0xffffffffu, count, count); relaxes [OpLoad OpLoad]
    high = bitfieldInsert(low, low, int(high), 1); relaxes [OpLoad OpLoad OpBitFieldInsert]
    real = float(count > 0) * 65536.0; relaxes [OpLoad]
    real = count > 0 ? 1.0e9 : 0.0; relaxes [OpLoad]
    real = unpackHalf2x16(high).x; relaxes [OpCompositeExtract]
    count = findMSB(high); relaxes []
    count = findMSB(low); relaxes [OpLoad FindUMsb]
    high = low * low + high; relaxes [OpLoad OpLoad OpIMul]
    ");
}

#[test]
fn precise_reaches_through_a_constructor_and_a_negation() {
    let text = "#version 450\nstruct Pair { precise float exact; float loose; };
layout(binding = 0) buffer Data { Pair pair; }; shared float a, b;\nvoid main() { pair = Pair(-(a * b) + a, a / b - a); }";
    assert_eq!(decorated(&listing("a.comp", text, &recent()), "NoContraction"), "OpFMul OpFNegate OpFAdd");
}

#[test]
fn a_volatile_shared_variable_is_volatile_or_refused() {
    let text = "volatile shared uint ready; void main() { while (ready == 0u) {} }";
    let listing = listing("a.comp", &with_extensions("KHR_memory_scope_semantics", text), &recent());
    assert_has(&listing, &["OpDecorate %ready Volatile"]);
    let output = compile(&[("a.comp", &with_extensions("", text))], &recent());
    assert_eq!(errors_of(&output), ["2: a shared variable can only be `volatile` with GL_KHR_memory_scope_semantics"]);
}

#[test]
fn a_function_has_the_precision_of_what_decides_its_result() {
    let text = "#version 320 es
        #extension GL_EXT_integer_dot_product : require
        precision highp float;
        layout(binding = 0) uniform mediump sampler2D combined;
        layout(binding = 1) uniform mediump texture2D bare;
        layout(binding = 2) uniform mediump sampler how;
        layout(location = 0) flat in mediump int packed_bytes;
        layout(location = 0) out vec4 color;
        void main() {
            color = texture(combined, vec2(0)) + textureLod(sampler2D(bare, how), vec2(0), 0.0);
            color.x = float(dotPacked4x8EXT(packed_bytes, packed_bytes));
        }";
    let listing = listing("a.frag", text, &recent());
    let is_relaxed = |op| {
        let id = lines_with(&listing, &[op]).split(' ').next().unwrap().to_owned();
        listing.contains(&format!("OpDecorate {id} RelaxedPrecision"))
    };
    assert_eq!(
        ["OpImageSampleImplicitLod", "OpImageSampleExplicitLod", "OpSDot"].map(is_relaxed),
        [true, false, false]
    );
}
