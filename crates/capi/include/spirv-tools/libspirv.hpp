/* SPIRV-Tools' C++ interface for assembling, disassembling and validating. */
#ifndef SHADEWRIGHT_SPIRV_TOOLS_LIBSPIRV_HPP
#define SHADEWRIGHT_SPIRV_TOOLS_LIBSPIRV_HPP

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "libspirv.h"

namespace spvtools {

using MessageConsumer = std::function<void(spv_message_level_t, const char*, const spv_position_t&, const char*)>;

namespace detail {

template <typename T> using Owned = std::unique_ptr<T, void (*)(T*)>;

// Gives a call's diagnostic to the consumer, and says whether the call succeeded.
template <typename Call> bool reported(const MessageConsumer& consumer, Call call) {
    spv_diagnostic diagnostic = nullptr;
    const spv_result_t result = call(&diagnostic);
    const Owned<spv_diagnostic_t> owner(diagnostic, spvDiagnosticDestroy);
    if (diagnostic && consumer) consumer(SPV_MSG_ERROR, "input", diagnostic->position, diagnostic->error);
    return result == SPV_SUCCESS;
}

// Moves a module into `words`.
inline bool take(spv_binary binary, std::vector<uint32_t>* words) {
    const Owned<spv_binary_t> owner(binary, spvBinaryDestroy);
    if (words) words->assign(binary->code, binary->code + binary->wordCount);
    return words != nullptr;
}

} // namespace detail

class ValidatorOptions {
public:
    operator spv_validator_options() const { return handle.get(); }
    void SetUniversalLimit(spv_validator_limit limit, uint32_t most) { spvValidatorOptionsSetUniversalLimit(*this, limit, most); }
    void SetRelaxStructStore(bool is_on) { spvValidatorOptionsSetRelaxStoreStruct(*this, is_on); }
    void SetRelaxLogicalPointer(bool is_on) { spvValidatorOptionsSetRelaxLogicalPointer(*this, is_on); }
    void SetBeforeHlslLegalization(bool is_on) { spvValidatorOptionsSetBeforeHlslLegalization(*this, is_on); }
    void SetRelaxBlockLayout(bool is_on) { spvValidatorOptionsSetRelaxBlockLayout(*this, is_on); }
    void SetUniformBufferStandardLayout(bool is_on) { spvValidatorOptionsSetUniformBufferStandardLayout(*this, is_on); }
    void SetScalarBlockLayout(bool is_on) { spvValidatorOptionsSetScalarBlockLayout(*this, is_on); }
    void SetWorkgroupScalarBlockLayout(bool is_on) { spvValidatorOptionsSetWorkgroupScalarBlockLayout(*this, is_on); }
    void SetSkipBlockLayout(bool is_on) { spvValidatorOptionsSetSkipBlockLayout(*this, is_on); }
    void SetAllowLocalSizeId(bool is_on) { spvValidatorOptionsSetAllowLocalSizeId(*this, is_on); }
    void SetAllowOffsetTextureOperand(bool is_on) { spvValidatorOptionsSetAllowOffsetTextureOperand(*this, is_on); }
    void SetAllowVulkan32BitBitwise(bool is_on) { spvValidatorOptionsSetAllowVulkan32BitBitwise(*this, is_on); }
    void SetFriendlyNames(bool is_on) { spvValidatorOptionsSetFriendlyNames(*this, is_on); }
    void SetBufferDescriptorLayout(uint32_t size, uint32_t alignment) { spvValidatorOptionsSetBufferDescriptorLayout(*this, size, alignment); }
    void SetImageDescriptorLayout(uint32_t size, uint32_t alignment) { spvValidatorOptionsSetImageDescriptorLayout(*this, size, alignment); }
    void SetSamplerDescriptorLayout(uint32_t size, uint32_t alignment) { spvValidatorOptionsSetSamplerDescriptorLayout(*this, size, alignment); }
    void SetTensorDescriptorLayout(uint32_t size, uint32_t alignment) { spvValidatorOptionsSetTensorDescriptorLayout(*this, size, alignment); }

private:
    detail::Owned<spv_validator_options_t> handle{spvValidatorOptionsCreate(), spvValidatorOptionsDestroy};
};

class OptimizerOptions {
public:
    operator spv_optimizer_options() const { return handle.get(); }
    void set_run_validator(bool is_on) { spvOptimizerOptionsSetRunValidator(*this, is_on); }
    void set_validator_options(const ValidatorOptions& options) { spvOptimizerOptionsSetValidatorOptions(*this, options); }
    void set_max_id_bound(uint32_t most) { spvOptimizerOptionsSetMaxIdBound(*this, most); }
    void set_preserve_bindings(bool is_on) { spvOptimizerOptionsSetPreserveBindings(*this, is_on); }
    void set_preserve_spec_constants(bool is_on) { spvOptimizerOptionsSetPreserveSpecConstants(*this, is_on); }

private:
    detail::Owned<spv_optimizer_options_t> handle{spvOptimizerOptionsCreate(), spvOptimizerOptionsDestroy};
};

// Owns a context of the C interface.
class Context {
public:
    explicit Context(spv_target_env env) : handle(spvContextCreate(env), spvContextDestroy) {}
    spv_context CContext() const { return handle.get(); }

private:
    detail::Owned<spv_context_t> handle;
};

class SpirvTools {
public:
    enum {
        kDefaultAssembleOption = SPV_TEXT_TO_BINARY_OPTION_NONE,
        kDefaultDisassembleOption = SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES
    };

    explicit SpirvTools(spv_target_env env) : context(env) {}
    bool IsValid() const { return context.CContext() != nullptr; }
    void SetMessageConsumer(MessageConsumer given) { consumer = std::move(given); }

    bool Assemble(const char* text, size_t length, std::vector<uint32_t>* words, uint32_t options = kDefaultAssembleOption) const {
        spv_binary binary = nullptr;
        const auto call = [&](spv_diagnostic* diagnostic) {
            return spvTextToBinaryWithOptions(context.CContext(), text, length, options, &binary, diagnostic);
        };
        return detail::reported(consumer, call) && detail::take(binary, words);
    }
    bool Assemble(const std::string& text, std::vector<uint32_t>* words, uint32_t options = kDefaultAssembleOption) const {
        return Assemble(text.data(), text.size(), words, options);
    }

    bool Disassemble(const uint32_t* words, size_t count, std::string* text, uint32_t options = kDefaultDisassembleOption) const {
        spv_text listing = nullptr;
        const bool is_done = detail::reported(consumer, [&](spv_diagnostic* diagnostic) {
            return spvBinaryToText(context.CContext(), words, count, options, &listing, diagnostic);
        });
        const detail::Owned<spv_text_t> owner(listing, spvTextDestroy);
        if (listing && text) text->assign(listing->str, listing->length);
        return is_done;
    }
    bool Disassemble(const std::vector<uint32_t>& words, std::string* text, uint32_t options = kDefaultDisassembleOption) const {
        return Disassemble(words.data(), words.size(), text, options);
    }

    bool Validate(const uint32_t* words, size_t count, spv_validator_options options) const {
        spv_const_binary_t binary = {words, count};
        return detail::reported(consumer, [&](spv_diagnostic* diagnostic) {
            return spvValidateWithOptions(context.CContext(), options, &binary, diagnostic);
        });
    }
    bool Validate(const uint32_t* words, size_t count) const { return Validate(words, count, ValidatorOptions()); }
    bool Validate(const std::vector<uint32_t>& words) const { return Validate(words.data(), words.size()); }

private:
    Context context;
    MessageConsumer consumer;
};

} // namespace spvtools

#endif
