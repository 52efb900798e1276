package dev.trimtab.core.scheduling;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ForwardingMap;
import dev.cel.common.CelException;
import dev.cel.common.CelOptions;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelParser;
import dev.cel.parser.CelParserFactory;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelRuntime;
import dev.cel.runtime.CelRuntimeFactory;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Device;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One CEL expression about a device. */
final class DeviceSelector {
    /** A device has at most 32 attributes and capacities to loop over. */
    private static final int MOST_ITERATIONS = 256;

    private static final CelOptions OPTIONS = CelOptions.current()
            .enableHeterogeneousNumericComparisons(true)
            .comprehensionMaxIterations(MOST_ITERATIONS)
            .build();
    private static final CelParser PARSER = CelParserFactory.standardCelParserBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addLibraries(CelExtensions.bindings(), CelExtensions.optional())
            .build();
    private static final CelRuntime RUNTIME = CelRuntimeFactory.plannerRuntimeBuilder()
            .setOptions(OPTIONS)
            .addLibraries(CelExtensions.optional(), CelExtensions.strings(), CelExtensions.sets())
            .addFunctionBindings(SelectorFunctions.all())
            .build();

    /** By expression, for about a megabyte of them. */
    private static final Map<String, CelRuntime.Program> PROGRAMS = CacheBuilder.newBuilder()
            .maximumWeight(1 << 20)
            .<String, CelRuntime.Program>weigher((expression, _) -> expression.length() + 100)
            .build()
            .asMap();

    /** A domain that a device lacks reads as one without entries. */
    private static final class Domains extends ForwardingMap<String, Map<String, Object>> {
        private final Map<String, Map<String, Object>> byDomain = new HashMap<>();

        <T> Domains(Map<String, T> qualified, Function<T, Object> toCel) {
            qualified.forEach((name, value) -> byDomain.computeIfAbsent(
                            name.substring(0, name.indexOf('/')), _ -> new HashMap<>())
                    .put(name.substring(name.indexOf('/') + 1), toCel.apply(value)));
        }

        @Override
        protected Map<String, Map<String, Object>> delegate() {
            return byDomain;
        }

        @Override
        public Map<String, Object> get(@Nullable Object domain) {
            return byDomain.getOrDefault(domain, Map.of());
        }
    }

    private DeviceSelector() {}

    /** Throws {@link BadInput} if the expression gives no answer for this device. */
    static boolean matches(String expression, Device.Traits device) {
        try {
            CelRuntime.Program program = PROGRAMS.get(expression);
            if (program == null) {
                program = RUNTIME.createProgram(PARSER.parse(expression).getAst());
                PROGRAMS.put(expression, program);
            }
            if (program.eval(Map.of(
                            "device",
                            Map.of(
                                    "driver",
                                    device.driver(),
                                    "allowMultipleAllocations",
                                    false,
                                    "attributes",
                                    new Domains(device.attributes(), SelectorFunctions::of),
                                    "capacity",
                                    new Domains(device.capacity(), SelectorFunctions::of))))
                    instanceof Boolean answer) {
                return answer;
            }
        } catch (CelException | IllegalArgumentException e) {
            throw new BadInput(
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
        }
        throw new BadInput("it gives neither true nor false");
    }
}
