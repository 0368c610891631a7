package com.example;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;

/** The JDK's HTTP server and client, on the loopback address. The driver chooses the ports. */
final class Http {
    static final String HOST = "127.0.0.1";
    static final int PORT = Integer.getInteger("port");
    static final int PEER_PORT = Integer.getInteger("peer.port");
    static final int DATABASE_PORT = Integer.getInteger("database.port");

    interface Handler {
        String answer(String path, String query) throws Exception;
    }

    static void serve(int port, int workers, Handler handler) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(HOST, port), 100);
        server.setExecutor(Executors.newFixedThreadPool(workers));
        server.createContext("/", exchange -> {
            try (exchange) {
                URI uri = exchange.getRequestURI();
                byte[] body = handler.answer(uri.getPath(), uri.getQuery()).getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            } catch (Exception e) {
                e.printStackTrace();
            }
        });
        server.start();
    }

    static String url(int port, String target) {
        return "http://" + HOST + ":" + port + target;
    }

    static String get(int port, String target) throws IOException {
        try (InputStream body = URI.create(url(port, target)).toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
