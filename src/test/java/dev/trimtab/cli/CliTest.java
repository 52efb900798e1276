package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class CliTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "run --bogus=hunter2;unknown flag --bogus",
                "run --metrics-interval=5x;--metrics-interval",
                "run -metrics-interval 0s;--metrics-interval must be at least 1s",
                "run --scalers=horizontal,diagonal;--scalers",
                "run --leader-elect=maybe;--leader-elect",
                "run --https-port=70000;--https-port",
                "run --address=:http;--http-port",
                "run --leader-elect-renew-deadline=20s;--leader-elect-lease-duration",
                "run --kubeconfig=/no/such/file;--kubeconfig: cannot read /no/such/file",
                "frobnicate;frobnicate",
                "explian deploy/web;unknown command explian (did you mean explain?)",
                "run --scan-intervall=hunter2;unknown flag --scan-intervall (did you mean --scan-interval?)",
                "check --contxt=hunter2;did you mean --context?",
                "run --scalers=verticle;did you mean vertical?",
                "--kubeconfig /no/such/file pause;--kubeconfig: cannot read /no/such/file",
                "run --prometheus-url=http://127.0.0.1:1 --prometheus-header=hunter2;--prometheus-header must be NAME=VALUE"
            })
    void badUsageIsOneLineThatNamesTheFlagAndStatusTwo(String arguments, String named) {
        assertThat(execute(Map.of(), arguments.split(" ", -1))).isEqualTo(2);
        assertThat(err.toString()).contains(named).doesNotContain("hunter2").hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void aFlagCanComeFromTheEnvironmentAndTheCommandLineWins() {
        Map<String, String> environment = Map.of("TRIMTAB_MAX_DISRUPTIONS", "0", "TRIMTAB_PORT", "tcp://10.0.0.1:443");
        execute(environment, "run", "--kubeconfig=/no/such/file");
        assertThat(err.toString())
                .contains("--max-disruptions must be at least 1")
                .doesNotContain("--kubeconfig");
        execute(environment, "run", "--kubeconfig=/no/such/file", "--max-disruptions=1");
        assertThat(err.toString()).contains("--kubeconfig: cannot read");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pa$$word", "a$b$", "${sys:user.dir}", "$${x:-y}", "$$$"})
    void aValueFromTheEnvironmentIsTakenAsItIsWritten(String value) {
        execute(Map.of("TRIMTAB_NAMESPACE", value), "run", "--kubeconfig=/no/such/file");
        assertThat(err.toString()).contains("--namespace: '" + value + "' is not");
    }

    @ParameterizedTest
    @CsvSource({
        "--verbose,false,true",
        "--verbose=true,false,true",
        "-verbose=1,false,true",
        "--v=4,false,true",
        "--v=0,true,true",
        "--v=3,false,false",
        "--verbose=false,true,false"
    })
    void aStackTraceIsShownHoweverVerboseIsAskedFor(String flag, String variable, boolean shown) {
        execute(Map.of("TRIMTAB_VERBOSE", variable), "run", "--max-disruptions=0", flag);
        assertThat(err.toString()).contains("--max-disruptions must be at least 1");
        assertThat(err.toString().contains("\tat dev.trimtab.")).isEqualTo(shown);
    }

    @Test
    void aHarmlessUpstreamFlagGetsOneWarning() {
        execute(
                Map.of(),
                "run",
                "--logtostderr",
                "--stderrthreshold",
                "info",
                "--logtostderr=true",
                "--kubeconfig=/no/such/file");
        assertThat(err.toString())
                .containsOnlyOnce("--logtostderr")
                .containsOnlyOnce("--stderrthreshold")
                .contains("cannot read")
                .hasLineCount(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--log-dir=/x",
                "--log_dir=/x",
                "--skip-headers",
                "--legacy_stderr_threshold_behavior=false",
                "--alsologtostderrthreshold=2",
                "--salvo-scale-up",
                "--salvo-scale-up-budget=1m",
                "--scaleup-simulation-for-skipped-node-groups-enabled",
                "--cloud-provider-gce-lb-src-cidrs=10.0.0.0/8"
            })
    void theNewestUpstreamReleasesFlagsAreKnown(String flag) {
        execute(Map.of(), "run", flag, "--kubeconfig=/no/such/file");

        assertThat(err.toString()).contains("is accepted, and has no effect").doesNotContain("unknown flag");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "nanny", "check", "cleanup", "explain", "pause", "resume"})
    void everyCommandThatReachesAClusterTakesKubectlsFlags(String command) {
        CommandLine parser = new Cli(new PrintWriter(out), new PrintWriter(err), Map.of()).parser();

        assertThat(parser.getSubcommands().get(command).getCommandSpec().optionsMap())
                .containsKeys("--kubeconfig", "--context");
    }

    @Test
    void aBareBooleanIsTrueEvenIfThatIsItsDefault() {
        execute(Map.of(), "run", "--leader-elect", "--leader-elect-retry-period=1ms", "--kubeconfig=/no/such/file");
        assertThat(err.toString()).contains("--leader-elect-retry-period must be");
    }

    private int execute(Map<String, String> environment, String... arguments) {
        return new Cli(new PrintWriter(out), new PrintWriter(err), environment).execute(arguments);
    }

    @Test
    void verboseShowsWhereAnyCommandFailed() {
        for (String command : List.of("pause", "resume", "cleanup")) {
            assertThat(Invocation.of(command, "--kubeconfig=absent", "--verbose")
                            .err())
                    .as(command)
                    .contains("\tat dev.trimtab.");
        }
    }

    @Test
    void everyCommandThatReadsCsvTakesTheSameFlags() {
        for (String command : List.of("forecast", "recommend", "simulate", "bench forecast", "bench simulate")) {
            assertThat(Invocation.of((Object[]) (command + " --help").split(" ", -1))
                            .success())
                    .as(command)
                    .contains("--timezone", "--date-order", "--decimal-mark", "--time-column");
        }
    }
}
