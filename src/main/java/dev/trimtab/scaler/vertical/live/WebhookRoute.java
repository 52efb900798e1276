package dev.trimtab.scaler.vertical.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.decision.Decision;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.SlimTree;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.cluster.decode.Views;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;

/** The webhook's HTTP side. An error here refuses nothing, because the webhook is registered to fail open. */
public record WebhookRoute(Reviews reviews, Consumer<Decision> journal, VerticalMetrics metrics) {
    static final String PATH = "/admission";
    /** The API server takes objects of up to 3 MiB, and a review of an update holds two. */
    static final int LARGEST_BODY = 7 << 20;

    public void addTo(Router router) {
        router.post(PATH)
                .handler(BodyHandler.create(false).setBodyLimit(LARGEST_BODY).setPreallocateBodyBuffer(true))
                // A review waits for nothing, and takes less time than the hand-over to a worker and back would.
                .handler(this::handle)
                .failureHandler(context -> context.response()
                        .setStatusCode(context.statusCode() < 400 ? 400 : context.statusCode())
                        .end("Expected an AdmissionReview of at most " + (LARGEST_BODY >> 20) + " MiB\n"));
    }

    private void handle(RoutingContext context) {
        long start = System.nanoTime();
        JsonNode request;
        try {
            request = SlimTree.parse(
                            Objects.requireNonNullElseGet(context.body().buffer(), Buffer::buffer)
                                    .getBytes(),
                            Views.UNREAD)
                    .path("request");
        } catch (IOException e) {
            context.fail(400, e);
            return;
        }
        if (!request.isObject()) {
            context.fail(400);
            return;
        }
        // Logging a Decision and keeping it in the history can wait until the answer has been sent.
        ObjectNode response =
                reviews.answer(request, decision -> context.vertx().runOnContext(_ -> journal.accept(decision)));
        ObjectNode review =
                Json.object().put("apiVersion", "admission.k8s.io/v1").put("kind", "AdmissionReview");
        review.set("response", response);
        context.response().putHeader("Content-Type", ApiServer.JSON).end(review.toString());
        metrics.reviewed(
                request.at("/kind/kind").asText().equals(Kind.POD.kind()),
                response.has("patch"),
                Duration.ofNanos(System.nanoTime() - start));
    }
}
