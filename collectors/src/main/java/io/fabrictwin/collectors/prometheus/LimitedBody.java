package io.fabrictwin.collectors.prometheus;

import io.fabrictwin.schemas.input.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Holds an HTTP body in memory, and refuses it as soon as it passes a size. */
final class LimitedBody implements HttpResponse.BodySubscriber<InputStream> {
    private final int limitMib;
    private final List<InputStream> parts = new ArrayList<>();
    private final CompletableFuture<InputStream> body = new CompletableFuture<>();
    private Flow.@Nullable Subscription subscription;
    private long sizeBytes;

    LimitedBody(int limitMib) {
        this.limitMib = limitMib;
    }

    @Override
    public CompletionStage<InputStream> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription = given;
        given.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.get(bytes);
            parts.add(new ByteArrayInputStream(bytes));
            sizeBytes += bytes.length;
        }
        if (sizeBytes > (long) limitMib << 20) {
            onError(new BadInputException("sends more than the limit of " + limitMib + " MiB"));
            Objects.requireNonNull(subscription).cancel();
        }
    }

    @Override
    public void onError(Throwable failure) {
        parts.clear();
        body.completeExceptionally(failure);
    }

    @Override
    public void onComplete() {
        body.complete(new SequenceInputStream(Collections.enumeration(parts)));
    }
}
