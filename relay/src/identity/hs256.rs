//! Gives `jsonwebtoken` the one algorithm that tickets use. Its own providers would compile RSA and three curves too.

use hmac::{Hmac, KeyInit, Mac};
use jsonwebtoken::{
    Algorithm,
    crypto::{CryptoProvider, JwtSigner, JwtVerifier, KeyUtils},
    errors::{ErrorKind, Result},
    signature::{Error, Signer, Verifier},
};
use sha2::Sha256;

static PROVIDER: CryptoProvider = CryptoProvider {
    signer_factory: |algorithm, key| Ok(Box::new(Hs256::new(*algorithm, key.as_bytes())?)),
    verifier_factory: |algorithm, key| Ok(Box::new(Hs256::new(*algorithm, key.try_get_as_bytes()?)?)),
    key_utils: KeyUtils::new_unimplemented(),
};

/// The library has one provider for the whole process. If the host's own code has brought one, that is left in place.
pub fn install() {
    if CryptoProvider::try_get_default().is_none() {
        PROVIDER.install_default().ok();
    }
}

struct Hs256(Hmac<Sha256>);

impl Hs256 {
    fn new(algorithm: Algorithm, secret: &[u8]) -> Result<Self> {
        if algorithm != Algorithm::HS256 {
            return Err(ErrorKind::InvalidAlgorithm.into());
        }
        Ok(Self(Hmac::new_from_slice(secret).map_err(|_| ErrorKind::InvalidKeyFormat)?))
    }
}

impl Signer<Vec<u8>> for Hs256 {
    fn try_sign(&self, message: &[u8]) -> std::result::Result<Vec<u8>, Error> {
        Ok(self.0.clone().chain_update(message).finalize().into_bytes().to_vec())
    }
}

impl Verifier<Vec<u8>> for Hs256 {
    fn verify(&self, message: &[u8], signature: &Vec<u8>) -> std::result::Result<(), Error> {
        self.0.clone().chain_update(message).verify_slice(signature).map_err(|_| Error::new())
    }
}

impl JwtSigner for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

impl JwtVerifier for Hs256 {
    fn algorithm(&self) -> Algorithm {
        Algorithm::HS256
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base64::prelude::*;
    use jsonwebtoken::{DecodingKey, EncodingKey};

    /// The workspace's tests link the library's own provider, so this one is called directly.
    #[test]
    fn it_signs_as_rfc_4231_says_and_takes_nothing_else() {
        let message = b"what do ya want for nothing?";
        let signer =
            (PROVIDER.signer_factory)(&Algorithm::HS256, &EncodingKey::from_secret(b"Jefe").unwrap());
        let signature = signer.unwrap().sign(message);
        assert_eq!(BASE64_STANDARD.encode(&signature), "W9zBRr9gdU5qBCQmCJV1x1oAPwidJzmDnexYuWTsOEM=");

        let key = DecodingKey::from_secret(b"Jefe").unwrap();
        let verifier = (PROVIDER.verifier_factory)(&Algorithm::HS256, &key).unwrap();
        assert!(verifier.verify(message, &signature).is_ok());
        assert!(verifier.verify(b"something else", &signature).is_err());
        assert!(verifier.verify(message, &signature[..16].to_vec()).is_err());
        assert!((PROVIDER.verifier_factory)(&Algorithm::HS512, &key).is_err());
    }
}
