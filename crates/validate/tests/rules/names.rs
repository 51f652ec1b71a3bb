//! The definitions of ids that a case uses without defining them.

use shadewright_spirv::StorageClass;

const LIBRARY: &str = include_str!("library.txt");

fn library_line(start: &str) -> Option<&'static str> {
    LIBRARY.lines().find_map(|line| line.strip_prefix(start)?.strip_prefix(' '))
}

/// The capabilities and execution modes that an entry point of a stage needs.
pub fn stage_defaults(stage: &str) -> &'static str {
    library_line(&format!("@{stage}")).unwrap_or("+Shader +RayTracingKHR")
}

/// The instructions that define `id`. `fresh` is a number that no other variable has as its binding or location.
pub fn definition(id: &str, fresh: usize) -> Option<String> {
    let rest = library_line(&format!("{id} =")).map(String::from).or_else(|| by_convention(id, fresh))?;
    Some(format!("{id} = {rest}"))
}

fn by_convention(id: &str, fresh: usize) -> Option<String> {
    let name = &id[1..];
    let (head, ty) = name.split_once('_').unwrap_or((name, ""));
    // The number after a prefix, and what follows that.
    let counted = |prefix: &str| {
        let rest = name.strip_prefix(prefix)?;
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| rest.split_at(digits))
    };
    Some(match head {
        "a" => format!("OpUndef %{ty}"),
        "null" => format!("OpConstantNull %{ty}"),
        "one" => format!("OpConstant %{ty} 1"),
        "spec" => format!("OpSpecConstant %{ty} 1"),
        "rta" => format!("OpTypeRuntimeArray %{ty}"),
        "struct" => format!("OpTypeStruct %{ty}"),
        "pair" => format!("OpTypeStruct %{ty} %{ty}"),
        "block" => format!("OpTypeStruct %{ty} ; OpDecorate {id} Block ; OpMemberDecorate {id} 0 Offset 0"),
        "var" => {
            let (class, _) = ty.split_once('_')?;
            let decorations = match class {
                "Uniform" | "UniformConstant" | "StorageBuffer" | "TileAttachmentQCOM" => {
                    format!("OpDecorate {id} DescriptorSet 0 ; OpDecorate {id} Binding {fresh}")
                }
                "Input" | "Output" | "TileImageEXT" => format!("OpDecorate {id} Location {}", 4 * fresh),
                _ => String::new(),
            };
            format!("OpVariable %{ty} {class} ; {decorations}")
        }
        _ if StorageClass::from_name(name).is_some() => format!("OpTypeUntypedPointerKHR {name} +UntypedPointersKHR"),
        _ if StorageClass::from_name(head).is_some() => format!("OpTypePointer {head} %{ty}"),
        _ if let Some((length, _)) = counted("arr") => format!("OpTypeArray %{ty} %u{length}"),
        _ if let Some((count, column)) = counted("mat") => format!("OpTypeMatrix %{column} {count}"),
        _ if let Some((count, component)) = counted("v") => format!("OpTypeVector %{component} {count}"),
        _ => {
            let scalars = [("u", "uint"), ("i", "int"), ("f", "float")];
            let (_, ty) = scalars.into_iter().find(|(letter, _)| counted(letter).is_some())?;
            format!("OpConstant %{ty} {}", &name[1..])
        }
    })
}
