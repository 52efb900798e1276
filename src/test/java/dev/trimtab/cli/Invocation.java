package dev.trimtab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.lab.cli.LabMain;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One run of the command line in this process. */
record Invocation(int status, String out, String err) {
    static Invocation of(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Cli cli = arguments.length > 0 && List.of("demo", "bench").contains(String.valueOf(arguments[0]))
                ? LabMain.cli(new PrintWriter(out), new PrintWriter(err), Map.of())
                : new Cli(new PrintWriter(out), new PrintWriter(err), Map.of());
        int status = cli.execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Invocation(status, out.toString(), err.toString());
    }

    String success() {
        assertThat(status).as(err).isZero();
        return out;
    }

    String refusal() {
        assertThat(status).as(err).isEqualTo(2);
        assertThat(out).isEmpty();
        return err;
    }
}
