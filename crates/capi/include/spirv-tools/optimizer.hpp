/* SPIRV-Tools' C++ interface for optimising. A pass is the flag that spirv-opt has for it. */
#ifndef SHADEWRIGHT_SPIRV_TOOLS_OPTIMIZER_HPP
#define SHADEWRIGHT_SPIRV_TOOLS_OPTIMIZER_HPP

#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "libspirv.hpp"

namespace spvtools {

class Optimizer {
public:
    struct PassToken {
        // Empty for a pass that does nothing.
        std::string flag;
        bool preserves_interface;
    };

    explicit Optimizer(spv_target_env env) : handle(spvOptimizerCreate(env), spvOptimizerDestroy) {}
    void SetMessageConsumer(MessageConsumer given) { listener = std::move(given); }
    const MessageConsumer& consumer() const { return listener; }
    void SetTargetEnv(spv_target_env env) { shadewright_optimizer_set_target_env(handle.get(), env); }
    Optimizer& SetValidateAfterAll(bool is_on) {
        validates_result = is_on;
        return *this;
    }

    bool FlagHasValidForm(const std::string& flag) const { return flag == "-O" || flag == "-Os" || flag.compare(0, 2, "--") == 0; }
    bool RegisterPassFromFlag(const std::string& flag, bool preserves_interface = false) {
        const char* flags[] = {flag.c_str()};
        const auto add = preserves_interface ? spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface
                                             : spvOptimizerRegisterPassesFromFlags;
        if (add(handle.get(), flags, 1)) return true;
        if (listener) listener(SPV_MSG_ERROR, "", spv_position_t(), ("no pass has the flag " + flag).c_str());
        return false;
    }
    bool RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserves_interface = false) {
        for (const std::string& flag : flags) {
            if (!RegisterPassFromFlag(flag, preserves_interface)) return false;
        }
        return true;
    }
    // A pass that cannot be had makes `Run` fail.
    Optimizer& RegisterPass(PassToken&& pass) {
        lacks_pass |= !pass.flag.empty() && !RegisterPassFromFlag(pass.flag, pass.preserves_interface);
        return *this;
    }
    Optimizer& RegisterPerformancePasses(bool preserves_interface = false) { return RegisterPass({"-O", preserves_interface}); }
    Optimizer& RegisterSizePasses(bool preserves_interface = false) { return RegisterPass({"-Os", preserves_interface}); }
    Optimizer& RegisterLegalizationPasses(bool preserves_interface = false) { return RegisterPass({"--legalize-hlsl", preserves_interface}); }

    // `result` may be the vector that holds `words`.
    bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* result, spv_optimizer_options options = nullptr) const {
        spv_binary binary = nullptr;
        const auto call = [&](spv_diagnostic* diagnostic) {
            return shadewright_optimizer_run(handle.get(), words, count, &binary, options, diagnostic);
        };
        return !lacks_pass && detail::reported(listener, call) && detail::take(binary, result) && (!validates_result || is_valid(*result));
    }
    bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* result, const ValidatorOptions& validation, bool skips_validation) const {
        OptimizerOptions options;
        options.set_run_validator(!skips_validation);
        options.set_validator_options(validation);
        return Run(words, count, result, options);
    }

private:
    // By the universal rules. Layouts are the input's, which has been checked.
    bool is_valid(const std::vector<uint32_t>& words) const {
        SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
        ValidatorOptions options;
        options.SetSkipBlockLayout(true);
        tools.SetMessageConsumer(listener);
        return tools.Validate(words.data(), words.size(), options);
    }

    detail::Owned<spv_optimizer_t> handle;
    MessageConsumer listener;
    bool lacks_pass = false, validates_result = false;
};

inline Optimizer::PassToken CreateStripDebugInfoPass() { return {"--strip-debug", false}; }
inline Optimizer::PassToken CreateStripReflectInfoPass() { return {"--strip-reflect", false}; }
inline Optimizer::PassToken CreateStripNonSemanticInfoPass() { return {"--strip-nonsemantic", false}; }
inline Optimizer::PassToken CreateEliminateDeadFunctionsPass() { return {"--eliminate-dead-functions", false}; }
inline Optimizer::PassToken CreateEliminateDeadMembersPass() { return {"--eliminate-dead-members", false}; }
inline Optimizer::PassToken CreateFlattenDecorationPass() { return {"--flatten-decorations", false}; }
inline Optimizer::PassToken CreateFreezeSpecConstantValuePass() { return {"--freeze-spec-const", false}; }
inline Optimizer::PassToken CreateFoldSpecConstantOpAndCompositePass() { return {"--fold-spec-const-op-composite", false}; }
inline Optimizer::PassToken CreateUnifyConstantPass() { return {"--unify-const", false}; }
inline Optimizer::PassToken CreateEliminateDeadConstantPass() { return {"--eliminate-dead-const", false}; }
inline Optimizer::PassToken CreateStrengthReductionPass() { return {"--strength-reduction", false}; }
inline Optimizer::PassToken CreateBlockMergePass() { return {"--merge-blocks", false}; }
inline Optimizer::PassToken CreateInlineExhaustivePass() { return {"--inline-entry-points-exhaustive", false}; }
inline Optimizer::PassToken CreateInlineOpaquePass() { return {"--inline-entry-points-opaque", false}; }
inline Optimizer::PassToken CreateLocalSingleBlockLoadStoreElimPass() { return {"--eliminate-local-single-block", false}; }
inline Optimizer::PassToken CreateDeadBranchElimPass() { return {"--eliminate-dead-branches", false}; }
inline Optimizer::PassToken CreateLocalMultiStoreElimPass() { return {"--eliminate-local-multi-store", false}; }
inline Optimizer::PassToken CreateLocalAccessChainConvertPass() { return {"--convert-local-access-chains", false}; }
inline Optimizer::PassToken CreateLocalSingleStoreElimPass() { return {"--eliminate-local-single-store", false}; }
inline Optimizer::PassToken CreateInsertExtractElimPass() { return {"--eliminate-insert-extract", false}; }
inline Optimizer::PassToken CreateDeadInsertElimPass() { return {"--eliminate-dead-inserts", false}; }
inline Optimizer::PassToken CreateRemoveUnusedInterfaceVariablesPass() { return {"--remove-unused-interface-variables", false}; }
inline Optimizer::PassToken CreateCompactIdsPass() { return {"--compact-ids", false}; }
inline Optimizer::PassToken CreateRemoveDuplicatesPass() { return {"--remove-duplicates", false}; }
inline Optimizer::PassToken CreateCFGCleanupPass() { return {"--cfg-cleanup", false}; }
inline Optimizer::PassToken CreateDeadVariableEliminationPass() { return {"--eliminate-dead-variables", false}; }
inline Optimizer::PassToken CreateMergeReturnPass() { return {"--merge-return", false}; }
inline Optimizer::PassToken CreateLocalRedundancyEliminationPass() { return {"--local-redundancy-elimination", false}; }
inline Optimizer::PassToken CreateLoopInvariantCodeMotionPass() { return {"--loop-invariant-code-motion", false}; }
inline Optimizer::PassToken CreateLoopPeelingPass() { return {"--loop-peeling", false}; }
inline Optimizer::PassToken CreateLoopUnswitchPass() { return {"--loop-unswitch", false}; }
inline Optimizer::PassToken CreateLegalizeMultidimArrayPass() { return {"--legalize-multidim-array", false}; }
inline Optimizer::PassToken CreateRedundancyEliminationPass() { return {"--redundancy-elimination", false}; }
inline Optimizer::PassToken CreatePrivateToLocalPass() { return {"--private-to-local", false}; }
inline Optimizer::PassToken CreateCCPPass() { return {"--ccp", false}; }
inline Optimizer::PassToken CreateWorkaround1209Pass() { return {"--workaround-1209", false}; }
inline Optimizer::PassToken CreateIfConversionPass() { return {"--if-conversion", false}; }
inline Optimizer::PassToken CreateReplaceInvalidOpcodePass() { return {"--replace-invalid-opcode", false}; }
inline Optimizer::PassToken CreateSimplificationPass() { return {"--simplify-instructions", false}; }
inline Optimizer::PassToken CreateSSARewritePass() { return {"--ssa-rewrite", false}; }
inline Optimizer::PassToken CreateConvertRelaxedToHalfPass() { return {"--convert-relaxed-to-half", false}; }
inline Optimizer::PassToken CreateRelaxFloatOpsPass() { return {"--relax-float-ops", false}; }
inline Optimizer::PassToken CreateCopyPropagateArraysPass() { return {"--copy-propagate-arrays", false}; }
inline Optimizer::PassToken CreateVectorDCEPass() { return {"--vector-dce", false}; }
inline Optimizer::PassToken CreateCombineAccessChainsPass() { return {"--combine-access-chains", false}; }
inline Optimizer::PassToken CreateUpgradeMemoryModelPass() { return {"--upgrade-memory-model", false}; }
inline Optimizer::PassToken CreateCodeSinkingPass() { return {"--code-sink", false}; }
inline Optimizer::PassToken CreateFixStorageClassPass() { return {"--fix-storage-class", false}; }
inline Optimizer::PassToken CreateGraphicsRobustAccessPass() { return {"--graphics-robust-access", false}; }
inline Optimizer::PassToken CreateSpreadVolatileSemanticsPass() { return {"--spread-volatile-semantics", false}; }
inline Optimizer::PassToken CreateReplaceDescArrayAccessUsingVarIndexPass() { return {"--replace-desc-array-access-using-var-index", false}; }
inline Optimizer::PassToken CreateDescriptorScalarReplacementPass() { return {"--descriptor-scalar-replacement", false}; }
inline Optimizer::PassToken CreateDescriptorCompositeScalarReplacementPass() { return {"--descriptor-composite-scalar-replacement", false}; }
inline Optimizer::PassToken CreateDescriptorArrayScalarReplacementPass() { return {"--descriptor-array-scalar-replacement", false}; }
inline Optimizer::PassToken CreateWrapOpKillPass() { return {"--wrap-opkill", false}; }
inline Optimizer::PassToken CreateAmdExtToKhrPass() { return {"--amd-ext-to-khr", false}; }
inline Optimizer::PassToken CreateInterpolateFixupPass() { return {"--interpolate-fixup", false}; }
inline Optimizer::PassToken CreateOpExtInstWithForwardReferenceFixupPass() { return {"--fix-opextinst-opcodes", false}; }
inline Optimizer::PassToken CreateEliminateDeadInputComponentsSafePass() { return {"--eliminate-dead-input-components", false}; }
inline Optimizer::PassToken CreateRemoveDontInlinePass() { return {"--remove-dont-inline", false}; }
inline Optimizer::PassToken CreateFixFuncCallArgumentsPass() { return {"--fix-func-call-param", false}; }
inline Optimizer::PassToken CreateTrimCapabilitiesPass() { return {"--trim-capabilities", false}; }
inline Optimizer::PassToken CreateSplitCombinedImageSamplerPass() { return {"--split-combined-image-sampler", false}; }
inline Optimizer::PassToken CreateResolveBindingConflictsPass() { return {"--resolve-binding-conflicts", false}; }
inline Optimizer::PassToken CreateCanonicalizeIdsPass() { return {"--canonicalize-ids", false}; }

// These do nothing in SPIRV-Tools either.
inline Optimizer::PassToken CreateNullPass() { return {"", false}; }
inline Optimizer::PassToken CreatePropagateLineInfoPass() { return {"", false}; }
inline Optimizer::PassToken CreateRedundantLineInfoElimPass() { return {"", false}; }

// The optimiser decides by itself what these numbers tune.
inline Optimizer::PassToken CreateScalarReplacementPass(uint32_t = 0) { return {"--scalar-replacement", false}; }
inline Optimizer::PassToken CreateReduceLoadSizePass(double = 0.9) { return {"--reduce-load-size", false}; }
inline Optimizer::PassToken CreateLoopFissionPass(size_t size) { return {"--loop-fission=" + std::to_string(size), false}; }
inline Optimizer::PassToken CreateLoopFusionPass(size_t size) { return {"--loop-fusion=" + std::to_string(size), false}; }
inline Optimizer::PassToken CreateLoopUnrollPass(bool is_whole, int factor = 0) {
    return {is_whole ? "--loop-unroll" : "--loop-unroll-partial=" + std::to_string(factor), false};
}

inline Optimizer::PassToken CreateAggressiveDCEPass(bool preserves_interface = false, bool removes_outputs = false) {
    // There is no such flag, so asking for that is an error.
    return {removes_outputs ? "--eliminate-dead-outputs" : "--eliminate-dead-code-aggressive", preserves_interface};
}
inline Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(const std::unordered_map<uint32_t, std::string>& defaults) {
    std::string flag = "--set-spec-const-default-value=";
    for (const auto& entry : defaults) flag += std::to_string(entry.first) + ":" + entry.second + " ";
    return {flag, false};
}
inline Optimizer::PassToken CreateStructPackingPass(const char* name, const char* rule) {
    return {std::string("--struct-packing=") + name + ":" + rule, false};
}
inline Optimizer::PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
    return {"--switch-descriptorset=" + std::to_string(from) + ":" + std::to_string(to), false};
}
inline Optimizer::PassToken CreateModifyMaximalReconvergencePass(bool adds) {
    return {adds ? "--modify-maximal-reconvergence=add" : "--modify-maximal-reconvergence=remove", false};
}

} // namespace spvtools

#endif
