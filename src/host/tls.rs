//! TLS with certificates of the user's own. Unlike `ureq`'s, it takes a self-signed server certificate, as Node does.

use std::io::{Read, Write};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, RootCertStore, SignatureScheme,
    StreamOwned,
};
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, TcpConnector,
    Transport, TransportAdapter,
};

/// Trusts `own` and the system's roots.
pub(super) fn connector(
    own: Vec<CertificateDer<'static>>,
    provider: Arc<CryptoProvider>,
) -> Result<impl Connector, Box<dyn std::error::Error>> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(own.iter().cloned().chain(rustls_native_certs::load_native_certs().certs));
    let usual = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build()?;
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { usual, own }))
        .with_no_client_auth();
    Ok(().chain(ConnectProxyConnector::default()).chain(TcpConnector::default()).chain(Tls(config.into())))
}

#[derive(Debug)]
struct Verifier {
    usual: Arc<WebPkiServerVerifier>,
    own: Vec<CertificateDer<'static>>,
}

impl ServerCertVerifier for Verifier {
    /// A certificate that the user has listed byte for byte may call itself a CA, as OpenSSL's do by default, and may
    /// give its host as its common name. Its dates and its host still count.
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.usual.verify_server_cert(certificate, intermediates, host, ocsp, now) {
            Err(error) if self.own.iter().any(|own| own == certificate) && comes_after_the_dates(&error) => {
                let named = verify_server_name(&ParsedCertificate::try_from(certificate)?, host);
                let named = if has_common_name(certificate, host) { Ok(()) } else { named };
                named.map(|()| ServerCertVerified::assertion())
            }
            settled => settled,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.usual.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.usual.supported_verify_schemes()
    }
}

/// The two objections that are waived. Either is raised only for a certificate whose dates hold.
fn comes_after_the_dates(error: &rustls::Error) -> bool {
    let rustls::Error::InvalidCertificate(fault) = error else { return false };
    match fault {
        CertificateError::Other(other) => matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)),
        _ => matches!(fault, CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. }),
    }
}

/// The common name counts only for a host's name, and only where the certificate lists no other.
fn has_common_name(certificate: &CertificateDer, host: &ServerName) -> bool {
    /// The attribute's identifier in DER. The kind of string, its length and its bytes follow.
    const COMMON_NAME: [u8; 5] = [6, 3, 0x55, 4, 3];
    let (ServerName::DnsName(host), Ok(parsed)) = (host, webpki::EndEntityCert::try_from(certificate)) else {
        return false;
    };
    let host = host.as_ref().as_bytes();
    let is_host = |bytes: &[u8]| {
        bytes.starts_with(&COMMON_NAME) && usize::from(bytes[6]) == host.len() && bytes[7..].eq_ignore_ascii_case(host)
    };
    parsed.valid_dns_names().next().is_none() && parsed.subject().windows(7 + host.len()).any(is_host)
}

#[derive(Debug)]
struct Tls(Arc<ClientConfig>);

struct Encrypted {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    buffers: LazyBuffers,
}

impl<Plain: Transport> Connector<Plain> for Tls {
    type Out = Either<Plain, Encrypted>;

    fn connect(&self, details: &ConnectionDetails, plain: Option<Plain>) -> Result<Option<Self::Out>, ureq::Error> {
        let plain = match plain {
            Some(plain) if details.needs_tls() && !plain.is_tls() => plain,
            other => return Ok(other.map(Either::A)),
        };
        let host = details.uri.host().unwrap_or_default().trim_matches(['[', ']']).to_owned();
        let host = ServerName::try_from(host).map_err(|_| ureq::Error::Tls("the host's name is not valid"))?;
        let socket = TransportAdapter::new(plain.boxed(), details.current_time.clone());
        let mut stream = StreamOwned::new(ClientConnection::new(self.0.clone(), host)?, socket);
        stream.sock.set_timeout(details.timeout);
        stream.conn.complete_io(&mut stream.sock)?;
        let buffers = LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Either::B(Encrypted { stream, buffers })))
    }
}

impl Transport for Encrypted {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        Ok(self.stream.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.sock.set_timeout(timeout);
        let amount = self.stream.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

impl std::fmt::Debug for Encrypted {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Encrypted")
    }
}
