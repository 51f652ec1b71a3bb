/* glslang's C++ interface, as applications use it, on top of its C interface.
 *
 * There is no syntax tree, so `TIntermediate` only names a stage of a program, and there is no `TType`. */
#ifndef SHADEWRIGHT_GLSLANG_PUBLIC_SHADERLANG_H
#define SHADEWRIGHT_GLSLANG_PUBLIC_SHADERLANG_H

#include <cstdio>
#include <cstring>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "../Include/ResourceLimits.h"
#include "../Include/shadewright.h"
#include "../MachineIndependent/Versions.h"
#include "enumerations.h"

// There is nothing to set up, so these and `InitializeProcess` need not be called.
inline int ShInitialize() { return 1; }
inline int ShFinalize() { return 1; }

namespace glslang {

inline bool InitializeProcess() { return true; }
inline void FinalizeProcess() {}

struct Version {
    int major, minor, patch;
    const char* flavor;
};

inline Version GetVersion() {
    glslang_version_t version;
    glslang_get_version(&version);
    return {version.major, version.minor, version.patch, version.flavor};
}
inline const char* GetEsslVersionString() { return "OpenGL ES GLSL 3.20"; }
inline const char* GetGlslVersionString() { return "4.60"; }
inline int GetKhronosToolId() { return 8; }

inline const char* StageName(EShLanguage stage) {
    static const char* const names[] = {
        "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute", "ray-generation",
        "intersection", "any-hit", "closest-hit", "miss", "callable", "task", "mesh",
    };
    return static_cast<unsigned>(stage) < EShLangCount ? names[stage] : "unknown stage";
}

// One stage of a program, for `GlslangToSpv`.
class TIntermediate {
public:
    EShLanguage getStage() const { return static_cast<EShLanguage>(stage); }
    void setSourceFile(const char* name) { glslang_program_set_source_file(program, stage, name); }
    // Debug information has the text that was compiled, whatever is given here.
    void addSourceText(const char* text, size_t length) { glslang_program_add_source_text(program, stage, text, length); }

    glslang_program_t* program = nullptr;
    glslang_stage_t stage = GLSLANG_STAGE_VERTEX;
};

class TShader {
public:
    class Includer {
    public:
        // With an empty name, the data says why the file was not found.
        struct IncludeResult {
            IncludeResult(const std::string& name, const char* data, size_t length, void* user)
                : headerName(name), headerData(data), headerLength(length), userData(user) {}
            const std::string headerName;
            const char* const headerData;
            const size_t headerLength;
            void* userData;
        };

        virtual ~Includer() {}
        // Each takes the file's name, that of the file which asks for it, and the depth of nesting.
        virtual IncludeResult* includeSystem(const char*, const char*, size_t) { return nullptr; }
        virtual IncludeResult* includeLocal(const char*, const char*, size_t) { return nullptr; }
        virtual void releaseInclude(IncludeResult*) = 0;
    };

    class ForbidIncluder : public Includer {
    public:
        void releaseInclude(IncludeResult*) override {}
    };

    explicit TShader(EShLanguage stage) {
        input.code = "";
        input.stage = alone.stage = static_cast<glslang_stage_t>(stage);
        handle = glslang_shader_create(&input);
        input.code = nullptr;
        alone.program = glslang_program_create();
        glslang_program_add_shader(alone.program, handle);
    }
    TShader(const TShader&) = delete;
    TShader& operator=(const TShader&) = delete;
    virtual ~TShader() {
        glslang_program_delete(alone.program);
        glslang_shader_delete(handle);
    }

    // The strings are read by `parse` and `preprocess`, and must last until then.
    void setStrings(const char* const* texts, int count) { setStringsWithLengthsAndNames(texts, nullptr, nullptr, count); }
    void setStringsWithLengths(const char* const* texts, const int* sizes, int count) { setStringsWithLengthsAndNames(texts, sizes, nullptr, count); }
    void setStringsWithLengthsAndNames(const char* const* texts, const int* sizes, const char* const* names, int count) {
        strings = texts, lengths = sizes, stringNames = names, numStrings = count;
    }
    void getStrings(const char* const*& texts, int& count) { texts = strings, count = numStrings; }
    void setPreamble(const char* text) { preamble = text; }

    void setEnvInput(EShSource language, EShLanguage, EShClient dialect, int) {
        input.language = static_cast<glslang_source_t>(language);
        if (dialect != EShClientNone) input.client = static_cast<glslang_client_t>(dialect);
    }
    void setEnvClient(EShClient client, EShTargetClientVersion version) {
        if (input.client == GLSLANG_CLIENT_NONE) input.client = static_cast<glslang_client_t>(client);
        input.client_version = static_cast<glslang_target_client_version_t>(version);
    }
    void setEnvTarget(EShTargetLanguage language, EShTargetLanguageVersion version) {
        input.target_language = static_cast<glslang_target_language_t>(language);
        input.target_language_version = static_cast<glslang_target_language_version_t>(version);
    }
    void setEnvInputVulkanRulesRelaxed() { set(GLSLANG_SHADER_VULKAN_RULES_RELAXED, isRelaxed = true); }
    bool getEnvInputVulkanRulesRelaxed() const { return isRelaxed; }
    void setCompileOnly() { set(SHADEWRIGHT_GLSLANG_COMPILE_ONLY, isUnlinked = true); }
    bool getCompileOnly() const { return isUnlinked; }

    void setEntryPoint(const char* name) { glslang_shader_set_entry_point(handle, name); }
    void setSourceEntryPoint(const char* name) { glslang_shader_set_source_entry_point(handle, name); }
    void setOverrideVersion(int version) { glslang_shader_set_glsl_version(handle, version); }
    void setDebugInfo(bool isOn) { set(SHADEWRIGHT_GLSLANG_DEBUG_INFO, isOn); }
    void setInvertY(bool isOn) { set(SHADEWRIGHT_GLSLANG_INVERT_Y, isOn); }
    void setNoStorageFormat(bool isOn) { set(SHADEWRIGHT_GLSLANG_NO_STORAGE_FORMAT, isOn); }
    void setNanMinMaxClamp(bool isOn) { set(SHADEWRIGHT_GLSLANG_NAN_CLAMP, isOn); }
    void setDiscardIsTerminate(bool isOn) { set(SHADEWRIGHT_GLSLANG_DISCARD_IS_TERMINATE, isOn); }
    void setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode) {
        set(SHADEWRIGHT_GLSLANG_COMBINE_SAMPLERS, mode == EShTexSampTransUpgradeTextureRemoveSampler);
    }
    void setSourceFile(const char* name) { fileName = name ? name : ""; }
    void addSourceText(const char* text, size_t length) { alone.addSourceText(text, length); }

    void setAutoMapBindings(bool isOn) { set(GLSLANG_SHADER_AUTO_MAP_BINDINGS, isOn); }
    void setAutoMapLocations(bool isOn) { set(GLSLANG_SHADER_AUTO_MAP_LOCATIONS, isOn); }
    void setBindingsPerResourceType() { set(GLSLANG_SHADER_BINDINGS_PER_RESOURCE_TYPE, true); }
    void setShiftBinding(TResourceType kind, unsigned by) { glslang_shader_shift_binding(handle, static_cast<glslang_resource_type_t>(kind), by); }
    void setShiftBindingForSet(TResourceType kind, unsigned by, unsigned set) {
        glslang_shader_shift_binding_for_set(handle, static_cast<glslang_resource_type_t>(kind), by, set);
    }
    void setShiftSamplerBinding(unsigned by) { setShiftBinding(EResSampler, by); }
    void setShiftTextureBinding(unsigned by) { setShiftBinding(EResTexture, by); }
    void setShiftImageBinding(unsigned by) { setShiftBinding(EResImage, by); }
    void setShiftUboBinding(unsigned by) { setShiftBinding(EResUbo, by); }
    void setShiftSsboBinding(unsigned by) { setShiftBinding(EResSsbo, by); }
    void setShiftUavBinding(unsigned by) { setShiftBinding(EResUav, by); }
    void setShiftCbufferBinding(unsigned by) { setShiftBinding(EResUbo, by); }
    void setResourceSetBinding(const std::vector<std::string>& words) {
        std::vector<const char*> pointers;
        for (const std::string& word : words) pointers.push_back(word.c_str());
        glslang_shader_set_resource_set_binding(handle, pointers.data(), static_cast<unsigned>(pointers.size()));
    }
    void setUniformLocationBase(int base) { shadewright_glslang_shader_set_uniform_base(handle, static_cast<unsigned>(base)); }
    void addUniformLocationOverride(const char* name, int location) {
        shadewright_glslang_shader_set_uniform_location(handle, name, static_cast<unsigned>(location));
    }

    // For relaxed rules.
    void addBlockStorageOverride(const char* name, TBlockStorageClass storage) { shadewright_glslang_shader_set_block_storage(handle, name, storage); }
    void setGlobalUniformBlockName(const char* name) { setBlock(false, name, -1, -1); }
    void setGlobalUniformSet(unsigned set) { setBlock(false, nullptr, static_cast<int>(set), -1); }
    void setGlobalUniformBinding(unsigned binding) { setBlock(false, nullptr, -1, static_cast<int>(binding)); }
    void setAtomicCounterBlockName(const char* name) { setBlock(true, name, -1, -1); }
    void setAtomicCounterBlockSet(unsigned set) { setBlock(true, nullptr, static_cast<int>(set), -1); }

    // These are for HLSL, which `parse` refuses; or for the syntax tree; or for the wording of messages and of remarks in a module.
    void setHlslIoMapping(bool) {}
    void setFlattenUniformArrays(bool) {}
    void setDxPositionW(bool) {}
    void setEnvTargetHlslFunctionality1() {}
    void setUniqueId(unsigned long long) {}
    void setEnhancedMsgs() {}
    void addProcesses(const std::vector<std::string>&) {}

    bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool isForced, bool isForwardCompatible, EShMessages messages,
               Includer& includer) {
        return glslang_shader_parse(handle, prepare(limits, version, profile, isForced, isForwardCompatible, messages, includer)) != 0;
    }
    bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool isForced, bool isForwardCompatible, EShMessages messages) {
        ForbidIncluder none;
        return parse(limits, version, profile, isForced, isForwardCompatible, messages, none);
    }
    bool parse(const TBuiltInResource* limits, int version, bool isForwardCompatible, EShMessages messages, Includer& includer) {
        return parse(limits, version, ENoProfile, false, isForwardCompatible, messages, includer);
    }
    bool parse(const TBuiltInResource* limits, int version, bool isForwardCompatible, EShMessages messages) {
        return parse(limits, version, ENoProfile, false, isForwardCompatible, messages);
    }
    bool preprocess(const TBuiltInResource* limits, int version, EProfile profile, bool isForced, bool isForwardCompatible, EShMessages messages,
                    std::string* text, Includer& includer) {
        const int isDone = glslang_shader_preprocess(handle, prepare(limits, version, profile, isForced, isForwardCompatible, messages, includer));
        if (text) *text = glslang_shader_get_preprocessed_code(handle);
        return isDone != 0;
    }

    const char* getInfoLog() { return glslang_shader_get_info_log(handle); }
    const char* getInfoDebugLog() { return glslang_shader_get_info_debug_log(handle); }
    EShLanguage getStage() const { return alone.getStage(); }
    // The stage of the program that it was last linked into, or else this shader as a program of its own.
    TIntermediate* getIntermediate() const { return linked.expired() ? &alone : linked.lock().get(); }

private:
    friend class TProgram;

    // A result for the C interface, which must lead back to the includer's own.
    struct Found : glsl_include_result_t {
        Includer::IncludeResult* own;
    };

    template <Includer::IncludeResult* (Includer::*method)(const char*, const char*, size_t)>
    static glsl_include_result_t* find(void* context, const char* name, const char* asker, size_t depth) {
        // An exception cannot cross the library, so it counts as a file that was not found.
        Includer::IncludeResult* own = nullptr;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            own = (static_cast<Includer*>(context)->*method)(name, asker, depth);
        } catch (...) {
        }
#else
        own = (static_cast<Includer*>(context)->*method)(name, asker, depth);
#endif
        if (!own) return nullptr;
        Found* found = new Found;
        found->header_name = own->headerName.c_str(), found->header_data = own->headerData, found->header_length = own->headerLength;
        found->own = own;
        return found;
    }

    static int release(void* context, glsl_include_result_t* result) {
        const std::unique_ptr<Found> found(static_cast<Found*>(result));
        static_cast<Includer*>(context)->releaseInclude(found->own);
        return 0;
    }

    const glslang_input_t* prepare(const TBuiltInResource* limits, int version, EProfile profile, bool isForced, bool isForwardCompatible,
                                   EShMessages messages, Includer& includer) {
        input.resource = reinterpret_cast<const glslang_resource_t*>(limits);
        input.default_version = version, input.default_profile = static_cast<glslang_profile_t>(profile);
        input.force_default_version_and_profile = isForced, input.forward_compatible = isForwardCompatible;
        input.messages = static_cast<glslang_messages_t>(messages);
        input.callbacks = {find<&Includer::includeSystem>, find<&Includer::includeLocal>, release};
        input.callbacks_ctx = &includer;
        shadewright_glslang_shader_set_environment(handle, &input);
        shadewright_glslang_shader_set_strings(handle, strings, lengths, stringNames, static_cast<size_t>(numStrings < 0 ? 0 : numStrings));
        glslang_shader_set_preamble(handle, preamble);
        return &input;
    }

    void set(unsigned bits, bool isOn) { shadewright_glslang_shader_set_option(handle, bits, isOn); }
    void setBlock(bool isForCounters, const char* name, int set, int binding) {
        shadewright_glslang_shader_set_default_block(handle, isForCounters, name, set, binding);
    }

    glslang_shader_t* handle;
    glslang_input_t input = glslang_input_t();
    mutable TIntermediate alone;
    std::weak_ptr<TIntermediate> linked;
    const char *const *strings = nullptr, *const *stringNames = nullptr;
    const int* lengths = nullptr;
    int numStrings = 0;
    const char* preamble = nullptr;
    std::string fileName;
    bool isRelaxed = false, isUnlinked = false;
};

// An active variable or block, as OpenGL would list it.
class TObjectReflection {
public:
    static TObjectReflection badReflection() { return TObjectReflection(); }
    int getBinding() const { return binding; }

    std::string name;
    int offset = -1, glDefineType = -1, size = -1, index = -1, counterIndex = -1, numMembers = -1;
    int arrayStride = 0, topLevelArrayStride = 0;
    EShLanguageMask stages = EShLanguageMask();

private:
    friend class TProgram;
    int binding = -1;
};

class TProgram {
public:
    TProgram() : handle(glslang_program_create()) {}
    TProgram(const TProgram&) = delete;
    TProgram& operator=(const TProgram&) = delete;
    virtual ~TProgram() { glslang_program_delete(handle); }

    void addShader(TShader* shader) {
        if (shader && static_cast<unsigned>(shader->getStage()) < EShLangCount) shaders[shader->getStage()].push_back(shader);
    }
    std::list<TShader*>& getShaders(EShLanguage stage) { return shaders[stage]; }

    bool link(EShMessages messages) {
        for (int stage = 0; stage < EShLangCount; stage++) {
            for (TShader* shader : shaders[stage]) {
                if (!stages[stage]) stages[stage] = std::make_shared<TIntermediate>();
                stages[stage]->program = handle, stages[stage]->stage = shader->alone.stage;
                if (!shader->fileName.empty()) stages[stage]->setSourceFile(shader->fileName.c_str());
                shader->linked = stages[stage];
                glslang_program_add_shader(handle, shader->handle);
            }
        }
        return glslang_program_link(handle, static_cast<int>(messages)) != 0;
    }
    // A resolver of the caller's own would need the syntax tree.
    bool mapIO(std::nullptr_t = nullptr, std::nullptr_t = nullptr) { return glslang_program_map_io(handle) != 0; }
    const char* getInfoLog() { return glslang_program_get_info_log(handle); }
    const char* getInfoDebugLog() { return glslang_program_get_info_debug_log(handle); }
    // Null for a stage that the program lacks.
    TIntermediate* getIntermediate(EShLanguage stage) const { return static_cast<unsigned>(stage) < EShLangCount ? stages[stage].get() : nullptr; }

    bool buildReflection(int options = EShReflectionDefault) {
        report = shadewright_glslang_program_reflect(handle, static_cast<unsigned>(options));
        for (size_t section = 0; report && section < SECTIONS; section++) {
            objects[section].clear();
            shadewright_glslang_object_t found;
            while (shadewright_glslang_program_get_object(handle, section, objects[section].size(), &found)) {
                TObjectReflection it;
                it.name = found.name, it.offset = found.offset, it.glDefineType = found.gl_type, it.size = found.size, it.index = found.index;
                it.binding = found.binding, it.stages = static_cast<EShLanguageMask>(found.stages), it.numMembers = found.members;
                it.arrayStride = found.array_stride, it.topLevelArrayStride = found.top_level_array_stride;
                objects[section].push_back(it);
            }
        }
        return report != nullptr;
    }
    void dumpReflection() { std::fputs(report ? report : "", stdout); }
    unsigned getLocalSize(int axis) const { return shadewright_glslang_program_get_local_size(handle, static_cast<size_t>(axis)); }
    int getReflectionIndex(const char* name) const {
        int index = -1;
        for (int section = UNIFORMS; section < INPUTS && index < 0; section++) index = indexIn(section, name);
        return index;
    }
    int getReflectionPipeIOIndex(const char* name, bool isInput) const { return indexIn(isInput ? INPUTS : OUTPUTS, name); }
    int getNumUniformVariables() const { return count(UNIFORMS); }
    const TObjectReflection& getUniform(int index) const { return object(UNIFORMS, index); }
    int getNumUniformBlocks() const { return count(UNIFORM_BLOCKS); }
    const TObjectReflection& getUniformBlock(int index) const { return object(UNIFORM_BLOCKS, index); }
    int getNumBufferVariables() const { return count(BUFFER_VARIABLES); }
    const TObjectReflection& getBufferVariable(int index) const { return object(BUFFER_VARIABLES, index); }
    int getNumBufferBlocks() const { return count(BUFFER_BLOCKS); }
    const TObjectReflection& getBufferBlock(int index) const { return object(BUFFER_BLOCKS, index); }
    int getNumPipeInputs() const { return count(INPUTS); }
    const TObjectReflection& getPipeInput(int index) const { return object(INPUTS, index); }
    int getNumPipeOutputs() const { return count(OUTPUTS); }
    const TObjectReflection& getPipeOutput(int index) const { return object(OUTPUTS, index); }

    // Older names for the same facts.
    int getNumLiveUniformVariables() const { return count(UNIFORMS); }
    int getNumLiveUniformBlocks() const { return count(UNIFORM_BLOCKS); }
    int getNumLiveAttributes() const { return count(INPUTS); }
    int getUniformIndex(const char* name) const { return getReflectionIndex(name); }
    int getPipeIOIndex(const char* name, bool isInput) const { return getReflectionPipeIOIndex(name, isInput); }
    const char* getUniformName(int index) const { return object(UNIFORMS, index).name.c_str(); }
    int getUniformBinding(int index) const { return object(UNIFORMS, index).binding; }
    EShLanguageMask getUniformStages(int index) const { return object(UNIFORMS, index).stages; }
    int getUniformBlockIndex(int index) const { return object(UNIFORMS, index).index; }
    int getUniformType(int index) const { return object(UNIFORMS, index).glDefineType; }
    int getUniformBufferOffset(int index) const { return object(UNIFORMS, index).offset; }
    int getUniformArraySize(int index) const { return object(UNIFORMS, index).size; }
    const char* getUniformBlockName(int index) const { return object(UNIFORM_BLOCKS, index).name.c_str(); }
    int getUniformBlockSize(int index) const { return object(UNIFORM_BLOCKS, index).size; }
    int getUniformBlockBinding(int index) const { return object(UNIFORM_BLOCKS, index).binding; }
    const char* getAttributeName(int index) const { return object(INPUTS, index).name.c_str(); }
    int getAttributeType(int index) const { return object(INPUTS, index).glDefineType; }

private:
    enum { UNIFORMS, UNIFORM_BLOCKS, BUFFER_VARIABLES, BUFFER_BLOCKS, INPUTS, OUTPUTS, SECTIONS };

    int count(int section) const { return static_cast<int>(objects[section].size()); }
    const TObjectReflection& object(int section, int index) const {
        return index >= 0 && index < count(section) ? objects[section][static_cast<size_t>(index)] : missing;
    }
    int indexIn(int section, const char* name) const {
        for (int index = 0; name && index < count(section); index++) {
            if (object(section, index).name == name) return index;
        }
        return -1;
    }

    glslang_program_t* handle;
    std::list<TShader*> shaders[EShLangCount];
    std::shared_ptr<TIntermediate> stages[EShLangCount];
    const char* report = nullptr;
    std::vector<TObjectReflection> objects[SECTIONS];
    TObjectReflection missing;
};

} // namespace glslang

#endif
