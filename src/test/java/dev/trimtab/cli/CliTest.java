package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
                "frobnicate;frobnicate"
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

    @Test
    void aBareBooleanIsTrueEvenIfThatIsItsDefault() {
        execute(Map.of(), "run", "--leader-elect", "--leader-elect-retry-period=1ms", "--kubeconfig=/no/such/file");
        assertThat(err.toString()).contains("--leader-elect-retry-period must be");
    }

    private int execute(Map<String, String> environment, String... arguments) {
        return new Cli(new PrintWriter(out), new PrintWriter(err), environment).execute(arguments);
    }
}
