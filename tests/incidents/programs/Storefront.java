package com.example;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.impl.classic.BasicHttpClientResponseHandler;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.Message;
import org.apache.hc.core5.http.URIScheme;
import org.apache.hc.core5.http.impl.bootstrap.AsyncServerBootstrap;
import org.apache.hc.core5.http.nio.AsyncRequestConsumer;
import org.apache.hc.core5.http.nio.AsyncServerRequestHandler;
import org.apache.hc.core5.http.nio.entity.DiscardingEntityConsumer;
import org.apache.hc.core5.http.nio.support.AsyncResponseBuilder;
import org.apache.hc.core5.http.nio.support.BasicRequestConsumer;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.util.TimeValue;

/** HttpCore's server with two event loops. Its workers fetch a product page from a peer with HttpClient. */
public final class Storefront implements AsyncServerRequestHandler<Message<HttpRequest, Void>> {
    private final ExecutorService workers = Executors.newFixedThreadPool(32);
    private final CloseableHttpClient client = HttpClients.custom()
            .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                    .setMaxConnTotal(64).setMaxConnPerRoute(Integer.getInteger("connections", 64)).build())
            .build();

    public static void main(String[] args) throws Exception {
        var server = AsyncServerBootstrap.bootstrap()
                .setCanonicalHostName("localhost")
                .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(2).build())
                .register("*", new Storefront())
                .create();
        server.start();
        server.listen(new InetSocketAddress(Http.HOST, Http.PORT), URIScheme.HTTP).get();
        System.out.println("ready");
        server.awaitShutdown(TimeValue.ofHours(1));
    }

    @Override
    public AsyncRequestConsumer<Message<HttpRequest, Void>> prepare(
            HttpRequest request, EntityDetails entity, HttpContext context) {
        return new BasicRequestConsumer<>(new DiscardingEntityConsumer<>());
    }

    @Override
    public void handle(Message<HttpRequest, Void> request, ResponseTrigger response, HttpContext context) {
        if (request.getHead().getPath().startsWith("/voucher")) checkVoucher();
        workers.submit(() -> {
            response.submitResponse(AsyncResponseBuilder.create(200).setEntity(productPage()).build(), context);
            return null;
        });
    }

    // The call is handed to a worker, but the event loop then waits for it.
    private void checkVoucher() {
        CompletableFuture<String> verdict = new CompletableFuture<>();
        workers.submit(() -> verdict.complete(fetch("/voucher")));
        verdict.join();
    }

    private String productPage() throws IOException {
        return "<main>" + fetch("/product") + "</main>";
    }

    private String fetch(String path) throws IOException {
        return client.execute(new HttpGet(Http.url(Http.PEER_PORT, path)), new BasicHttpClientResponseHandler());
    }
}
