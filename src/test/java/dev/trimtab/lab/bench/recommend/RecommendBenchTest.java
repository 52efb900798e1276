package dev.trimtab.lab.bench.recommend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class RecommendBenchTest {
    @Test
    void recommendTakesTheBenchmarksManyPodsForOneWorkload() throws IOException, InterruptedException {
        StringWriter out = new StringWriter();

        new RecommendBench(30_000, 30_000, false, Main.class).run(new PrintWriter(out));

        assertThat(out.toString()).containsPattern("app +cpu +\\d+m").contains("30,000 rows of 30,000 pods");
    }
}
