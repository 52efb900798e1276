package dev.trimtab.tools.migration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.UpstreamProgram;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The result of {@code trimtab check}, which is also its JSON.
 *
 * @param unread the documents and lists that could not be read, so that nothing is known of what they hold
 * @param running the live programs for which a scaler would stand down
 * @param equivalents the HorizontalScalers that would take the place of KEDA's ScaledObjects
 */
@RegisterForReflection
public record Assessment(
        List<Judged> programs,
        List<Finding> objects,
        List<Finding> unread,
        List<String> running,
        List<String> conflicts,
        List<String> runFlags,
        List<JsonNode> equivalents) {
    /** An installed program, and the command of ours that takes its place. */
    @RegisterForReflection
    public record Judged(String program, String workload, String container, String command, List<Finding> flags) {}

    public static Assessment of(Inventory inventory, Parser run, Parser nanny) {
        List<Invocation> invocations = inventory.programs().stream()
                .map(installed ->
                        Invocation.judge(installed, installed.program() == UpstreamProgram.NANNY ? nanny : run))
                .toList();
        RunFlags merged = new RunFlags(invocations, run);
        Scalers scalers = new Scalers(merged.settings());
        List<Finding> objects = inventory.scalers().stream().map(scalers::judge).toList();
        return new Assessment(
                invocations.stream().map(Invocation::judged).toList(),
                objects,
                inventory.unread(),
                inventory.running(),
                Stream.concat(merged.conflicts().stream(), new Conflicts(scalers, invocations, inventory).all())
                        .toList(),
                merged.words(),
                scalers.equivalents());
    }

    public long count(Finding.Verdict verdict) {
        return Stream.of(
                        programs.stream().flatMap(program -> program.flags().stream()),
                        objects.stream(),
                        unread.stream())
                .flatMap(Function.identity())
                .filter(finding -> finding.verdict() == verdict)
                .count();
    }
}
