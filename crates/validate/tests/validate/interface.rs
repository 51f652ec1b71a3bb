use super::*;

#[test]
fn an_entry_point_lists_what_it_uses_and_has_its_modes() {
    each_is_refused(&[
        ("%uv %color\n", "%uv\n", "%color is used by the entry point %main"),
        ("OpExecutionMode %main OriginUpperLeft", "", "needs one of the execution modes"),
        ("OriginUpperLeft", "OriginLowerLeft", "OriginLowerLeft-04653"),
        ("OriginUpperLeft", "OriginUpperLeft OpExecutionMode %main LocalSize 1 1 1", "LocalSize is only for"),
        ("OpDecorate %texture Binding 1", "", "UniformConstant-06677"),
    ]);
    refuses(SHADER, &Options::new(TargetEnv::VULKAN_1_2), "is not in its interface");
}

#[test]
fn inputs_and_outputs_have_locations_that_do_not_overlap() {
    each_is_refused(&[
        ("OpDecorate %uv Location 0", "", "Location-04916"),
        ("BuiltIn FragCoord", "Location 0", "OpEntryPoint-08721"),
        ("%uv Location 0", "%uv Location 0 OpDecorate %uv Component 3", "Component-04921"),
    ]);
}

#[test]
fn built_ins_have_a_type_a_storage_class_and_stages() {
    each_is_refused(&[
        ("BuiltIn FragCoord", "BuiltIn FrontFacing", "VUID-FrontFacing-FrontFacing-04231"),
        ("BuiltIn FragCoord", "BuiltIn Position", "VUID-Position-Position-04318"),
    ]);
    let text = changed(&[
        ("%coord BuiltIn FragCoord", "%coord Location 1"),
        ("%color Location 0", "%color BuiltIn FragCoord"),
    ]);
    refuses(&text, &vulkan(), "VUID-FragCoord-FragCoord-04211");
}

#[test]
fn an_instruction_is_limited_to_the_stages_that_reach_it() {
    let text = changed(&[
        ("Fragment", "Vertex"),
        ("OpExecutionMode %main OriginUpperLeft", ""),
        ("BuiltIn FragCoord", "Location 1"),
    ]);
    refuses(&text, &vulkan(), "the Vertex entry point %main reaches this");
}

#[test]
fn blocks_are_laid_out_by_the_rules_in_force() {
    each_is_refused(&[
        ("OpMemberDecorate %Block 1 Offset 16", "", "member 1 has no Offset"),
        ("2 Offset 32", "2 Offset 28", "the member before it ends at 32"),
        ("ArrayStride 4", "ArrayStride 6", "ArrayStride 6 is not a multiple of 4"),
    ]);
    let packed = changed(&[("1 Offset 16", "1 Offset 4")]);
    refuses(&packed, &vulkan(), "straddles");
    accepts(&packed, &Options { scalar_block_layout: true, ..vulkan() });
    accepts(&packed, &Options { skip_block_layout: true, ..vulkan() });
}

#[test]
fn a_resource_is_bound_even_if_nothing_uses_it() {
    let text = changed(&[("%texture = ", "%spare = OpVariable %to_texture UniformConstant %texture = ")]);
    refuses(&text, &vulkan(), "UniformConstant-06677");
    accepts(&text, &Options::new("spv1.3".parse().unwrap()));
}

#[test]
fn an_execution_mode_is_given_once() {
    let mode = "OpExecutionMode %main OriginUpperLeft ";
    let text = changed(&[("OpName %main", &format!("OpExecutionMode %main DepthLess {mode} OpName %main"))]);
    refuses(&text, &vulkan(), "%main already has OriginUpperLeft");
}
