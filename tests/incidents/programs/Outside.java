package com.example;

import java.net.InetAddress;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import javax.jms.Connection;
import javax.jms.JMSException;
import javax.jms.Message;
import javax.jms.MessageConsumer;
import javax.jms.MessageProducer;
import javax.jms.Session;
import org.apache.derby.drda.NetworkServerControl;

/**
 * Usage: Outside PROGRAM USERS PAUSE_MS CHANGE
 *
 * <p>All that surrounds the recorded JVM: its users, an HTTP peer and a database. The first line of input starts the
 * users. The second says that the recording has begun, and CHANGE then holds from its second 7 to its second 13.
 * For each request it prints when it began and ended, and whether it met the change.
 */
public final class Outside {
    private static final String PAGE = "<li>One line of the description of a product</li>\n".repeat(200);
    private static final ExecutorService THREADS = Executors.newCachedThreadPool();

    private static String change;
    private static volatile boolean changed;

    public static void main(String[] args) throws Exception {
        String program = args[0];
        int users = Integer.parseInt(args[1]);
        int pause = Integer.parseInt(args[2]);
        change = args[3];
        System.setProperty("http.maxConnections", "100");
        Http.serve(Http.PEER_PORT, 64, Outside::answerAsPeer);
        if (program.equals("Billing")) {
            // The server starts in the background, and c3p0 tries again until it is there.
            new NetworkServerControl(InetAddress.getByName(Http.HOST), Http.DATABASE_PORT).start(null);
        }
        System.out.println("ready");

        Scanner driver = new Scanner(System.in);
        driver.nextLine();
        Connection broker = program.equals("Shipping") ? Shipping.connect() : null;
        MessageConsumer printer = broker == null ? null : startLabelPrinter(broker);
        for (int i = 0; i < users; i++) {
            Callable<?> request = broker == null ? Outside::browse : parcelSender(broker);
            THREADS.submit(() -> repeat(request, pause));
        }
        driver.nextLine();
        Thread.sleep(7000);
        changed = true;
        if (now("printer-stops")) printer.close();
        Thread.sleep(6000);
        changed = false;
    }

    private static boolean now(String name) {
        return changed && change.equals(name);
    }

    private static Void repeat(Callable<?> request, int pause) throws InterruptedException {
        while (true) {
            Thread.sleep(ThreadLocalRandom.current().nextInt(2 * pause) / (now("rush") ? 3 : 1));
            boolean metChange = changed;
            long start = System.currentTimeMillis();
            try {
                request.call();
                System.out.println(start + " " + System.currentTimeMillis() + " " + metChange);
            } catch (Exception e) {
                System.out.println("failed: " + e);
            }
        }
    }

    private static String browse() throws Exception {
        int visitor = ThreadLocalRandom.current().nextInt(1_000_000_000);
        boolean newPage = changed && change.startsWith("/") && visitor % 3 == 0;
        return Http.get(Http.PORT, (newPage ? change : "/") + "?" + visitor);
    }

    private static Callable<Message> parcelSender(Connection broker) throws JMSException {
        Session session = broker.createSession(false, Session.AUTO_ACKNOWLEDGE);
        MessageProducer parcels = session.createProducer(session.createQueue("parcels"));
        Message parcel = session.createTextMessage("2 kg");
        parcel.setJMSReplyTo(session.createTemporaryQueue());
        MessageConsumer replies = session.createConsumer(parcel.getJMSReplyTo());
        return () -> {
            parcels.send(parcel);
            return replies.receive();
        };
    }

    private static MessageConsumer startLabelPrinter(Connection broker) throws JMSException {
        Session session = broker.createSession(false, Session.AUTO_ACKNOWLEDGE);
        MessageConsumer printer = session.createConsumer(session.createQueue("labels"));
        printer.setMessageListener(label -> {});
        return printer;
    }

    private static String answerAsPeer(String path, String query) throws InterruptedException {
        int usual = switch (path) {
            case "/promotions" -> 1200;
            case "/metrics" -> 300;
            case "/voucher" -> 120;
            default -> Integer.getInteger("peer.ms", 4);
        };
        Thread.sleep(now("slow-peer") ? 700 : ThreadLocalRandom.current().nextInt(usual * 3 / 4, usual * 5 / 4 + 1));
        return path.equals("/product") || path.equals("/carrier") ? PAGE : "ok";
    }
}
