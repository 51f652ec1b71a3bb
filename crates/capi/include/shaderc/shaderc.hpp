/* shaderc's C++ interface, on top of its C interface. */
#ifndef SHADEWRIGHT_SHADERC_SHADERC_HPP
#define SHADEWRIGHT_SHADERC_SHADERC_HPP

#include <memory>
#include <string>
#include <vector>

#include "shaderc.h"

namespace shaderc {

// A module as words, or a text as characters, with its messages. Without a result, it is empty.
template <typename Element> class CompilationResult {
public:
    typedef Element element_type;
    typedef const Element* const_iterator;

    CompilationResult() : CompilationResult(nullptr) {}
    explicit CompilationResult(shaderc_compilation_result_t result) : handle(result, shaderc_result_release) {}

    shaderc_compilation_status GetCompilationStatus() const { return shaderc_result_get_compilation_status(handle.get()); }
    std::string GetErrorMessage() const { return shaderc_result_get_error_message(handle.get()); }
    size_t GetNumWarnings() const { return shaderc_result_get_num_warnings(handle.get()); }
    size_t GetNumErrors() const { return shaderc_result_get_num_errors(handle.get()); }
    const_iterator cbegin() const { return reinterpret_cast<const_iterator>(shaderc_result_get_bytes(handle.get())); }
    const_iterator cend() const { return cbegin() + shaderc_result_get_length(handle.get()) / sizeof(Element); }
    const_iterator begin() const { return cbegin(); }
    const_iterator end() const { return cend(); }

private:
    std::unique_ptr<shaderc_compilation_result, void (*)(shaderc_compilation_result_t)> handle;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
public:
    class IncluderInterface {
    public:
        virtual ~IncluderInterface() = default;
        virtual shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* asker, size_t depth) = 0;
        virtual void ReleaseInclude(shaderc_include_result* result) = 0;
    };

    CompileOptions() : handle(shaderc_compile_options_initialize(), shaderc_compile_options_release) {}
    // A copy shares the includer.
    CompileOptions(const CompileOptions& other)
        : handle(shaderc_compile_options_clone(other.handle.get()), shaderc_compile_options_release), includer(other.includer) {}
    CompileOptions(CompileOptions&&) = default;

    void SetIncluder(std::unique_ptr<IncluderInterface>&& given) {
        includer = std::move(given);
        shaderc_compile_options_set_include_callbacks(handle.get(), includer ? find : nullptr, release, includer.get());
    }
    void AddMacroDefinition(const char* name, size_t name_length, const char* value, size_t value_length) {
        shaderc_compile_options_add_macro_definition(handle.get(), name, name_length, value, value_length);
    }
    void AddMacroDefinition(const std::string& name, const std::string& value = "") {
        AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
    }
    void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(handle.get()); }
    void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(handle.get()); }
    void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(handle.get()); }
    void SetOptimizationLevel(shaderc_optimization_level level) {
        shaderc_compile_options_set_optimization_level(handle.get(), level);
    }
    void SetForcedVersionProfile(int version, shaderc_profile profile) {
        shaderc_compile_options_set_forced_version_profile(handle.get(), version, profile);
    }
    void SetSourceLanguage(shaderc_source_language language) {
        shaderc_compile_options_set_source_language(handle.get(), language);
    }
    void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
        shaderc_compile_options_set_target_env(handle.get(), target, version);
    }
    void SetTargetSpirv(shaderc_spirv_version version) { shaderc_compile_options_set_target_spirv(handle.get(), version); }
    void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(handle.get(), limit, value); }
    void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base(handle.get(), kind, base);
    }
    void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base_for_stage(handle.get(), stage, kind, base);
    }
    void SetMaxIdBound(uint32_t most) { shaderc_compile_options_set_max_id_bound(handle.get(), most); }
    void SetAutoBindUniforms(bool is_on) { shaderc_compile_options_set_auto_bind_uniforms(handle.get(), is_on); }
    void SetAutoSampledTextures(bool is_on) {
        shaderc_compile_options_set_auto_combined_image_sampler(handle.get(), is_on);
    }
    void SetAutoMapLocations(bool is_on) { shaderc_compile_options_set_auto_map_locations(handle.get(), is_on); }
    void SetPreserveBindings(bool is_on) { shaderc_compile_options_set_preserve_bindings(handle.get(), is_on); }
    void SetVulkanRulesRelaxed(bool is_on) { shaderc_compile_options_set_vulkan_rules_relaxed(handle.get(), is_on); }
    void SetInvertY(bool is_on) { shaderc_compile_options_set_invert_y(handle.get(), is_on); }
    void SetNanClamp(bool is_on) { shaderc_compile_options_set_nan_clamp(handle.get(), is_on); }
    void SetHlslIoMapping(bool is_on) { shaderc_compile_options_set_hlsl_io_mapping(handle.get(), is_on); }
    void SetHlslOffsets(bool is_on) { shaderc_compile_options_set_hlsl_offsets(handle.get(), is_on); }
    void SetHlslFunctionality1(bool is_on) { shaderc_compile_options_set_hlsl_functionality1(handle.get(), is_on); }
    void SetHlsl16BitTypes(bool is_on) { shaderc_compile_options_set_hlsl_16bit_types(handle.get(), is_on); }
    void SetHlslRegisterSetAndBinding(const std::string& name, const std::string& set, const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding(handle.get(), name.c_str(), set.c_str(), binding.c_str());
    }
    void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string& name, const std::string& set, const std::string& binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(handle.get(), stage, name.c_str(), set.c_str(), binding.c_str());
    }

private:
    friend class Compiler;

    static shaderc_include_result* find(void* self, const char* name, int type, const char* asker, size_t depth) {
        return static_cast<IncluderInterface*>(self)->GetInclude(name, static_cast<shaderc_include_type>(type), asker, depth);
    }
    static void release(void* self, shaderc_include_result* result) { static_cast<IncluderInterface*>(self)->ReleaseInclude(result); }

    std::unique_ptr<shaderc_compile_options, void (*)(shaderc_compile_options_t)> handle;
    std::shared_ptr<IncluderInterface> includer;
};

// Each job takes its text as a pointer and a length, or as a string.
class Compiler {
public:
    Compiler() : handle(shaderc_compiler_initialize(), shaderc_compiler_release) {}
    bool IsValid() const { return handle != nullptr; }

    SpvCompilationResult CompileGlslToSpv(const char* text, size_t length, shaderc_shader_kind kind, const char* name,
        const char* entry_point, const CompileOptions& options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(handle.get(), text, length, kind, name, entry_point, options.handle.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char* text, size_t length, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options = CompileOptions()) const {
        return CompileGlslToSpv(text, length, kind, name, "main", options);
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind, const char* name,
        const char* entry_point, const CompileOptions& options) const {
        return CompileGlslToSpv(text.data(), text.size(), kind, name, entry_point, options);
    }
    SpvCompilationResult CompileGlslToSpv(const std::string& text, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options = CompileOptions()) const {
        return CompileGlslToSpv(text, kind, name, "main", options);
    }

    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t length, shaderc_shader_kind kind, const char* name,
        const char* entry_point, const CompileOptions& options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(handle.get(), text, length, kind, name, entry_point, options.handle.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const char* text, size_t length, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options = CompileOptions()) const {
        return CompileGlslToSpvAssembly(text, length, kind, name, "main", options);
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text, shaderc_shader_kind kind, const char* name,
        const char* entry_point, const CompileOptions& options) const {
        return CompileGlslToSpvAssembly(text.data(), text.size(), kind, name, entry_point, options);
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& text, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options = CompileOptions()) const {
        return CompileGlslToSpvAssembly(text, kind, name, "main", options);
    }

    PreprocessedSourceCompilationResult PreprocessGlsl(const char* text, size_t length, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options) const {
        return PreprocessedSourceCompilationResult(
            shaderc_compile_into_preprocessed_text(handle.get(), text, length, kind, name, "main", options.handle.get()));
    }
    PreprocessedSourceCompilationResult PreprocessGlsl(const std::string& text, shaderc_shader_kind kind, const char* name,
        const CompileOptions& options) const {
        return PreprocessGlsl(text.data(), text.size(), kind, name, options);
    }

    SpvCompilationResult AssembleToSpv(const char* text, size_t length, const CompileOptions& options = CompileOptions()) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(handle.get(), text, length, options.handle.get()));
    }
    SpvCompilationResult AssembleToSpv(const std::string& text, const CompileOptions& options = CompileOptions()) const {
        return AssembleToSpv(text.data(), text.size(), options);
    }

private:
    std::unique_ptr<shaderc_compiler, void (*)(shaderc_compiler_t)> handle;
};

} // namespace shaderc

#endif
