use crate::*;

pub fn on_a_small_stack(globals: String, body: String) -> Vec<String> {
    let text = format!("#version 450\nshared int n;\n{globals}\nvoid main() {{ {body} }}");
    let run = move || errors_of(&compile(&[("a.comp", &text)], &Options::default()));
    // Unoptimised frames are several times as large.
    let bytes = if cfg!(debug_assertions) { 8 << 20 } else { 1 << 20 };
    std::thread::Builder::new().stack_size(bytes).spawn(run).unwrap().join().unwrap()
}

#[test]
fn long_chains_compile() {
    for body in [
        format!("n = n{};", " + n".repeat(20_000)),
        format!("{} {{}}", "if (n > 0) n--; else ".repeat(500)),
        format!("n = {}n{};", "(".repeat(100), ")".repeat(100)),
    ] {
        assert_eq!(on_a_small_stack(String::new(), body), [""; 0]);
    }
}

#[test]
fn absurd_input_names_a_limit() {
    let doubling: String = (0..40).map(|level| format!("#define M{} M{level} M{level}\n", level + 1)).collect();
    for (globals, body) in [
        (String::new(), "(".repeat(100_000)),
        (String::new(), "{".repeat(100_000)),
        (String::new(), format!("n = {}n;", "- ".repeat(100_000))),
        (format!("#define M0\n{doubling}"), "M40".to_owned()),
        ("#include \"itself.h\"".to_owned(), String::new()),
        (format!("const int a[] = int[](0{});", ", 1".repeat(100_000)), "n = a[n];".to_owned()),
    ] {
        let errors = on_a_small_stack(globals, body);
        assert!(errors.iter().any(|error| error.contains("the limit of")), "{errors:?}");
    }
}
